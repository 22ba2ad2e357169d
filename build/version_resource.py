"""What Windows shows under a program's Properties, and in Task Manager."""

import re

from bundle import version
from PyInstaller.utils.win32 import versioninfo

_ENGLISH, _UNICODE = 0x0409, 1200


def version_resource(program: str) -> versioninfo.VSVersionInfo:
    numbers = (*map(int, re.findall(r"\d+", version())[:3]), 0)
    fields = {
        "ProductName": "Jiancheng",
        "FileDescription": "Jiancheng 简称",
        "OriginalFilename": f"{program}.exe",
        "ProductVersion": version(),
        "FileVersion": version(),
    }
    strings = [versioninfo.StringStruct(name, text) for name, text in fields.items()]
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(numbers, numbers),
        [
            versioninfo.StringFileInfo([versioninfo.StringTable(f"{_ENGLISH:04X}{_UNICODE:04X}", strings)]),
            versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [_ENGLISH, _UNICODE])]),
        ],
    )
