# One folder with a windowed program and a console one, on Windows or Linux:
#   pyinstaller --noconfirm --workpath .work/pyinstaller --distpath dist build/jiancheng.spec
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
import artwork
import bundle
import libraries
import licences

found = libraries.find(Path(workpath) / "libraries.json")
files = [entry for entry in found.files if bundle.is_kept(entry[0])]
notice = licences.notice(found._replace(files=files).origins())
files += [(str(Path(name)), str(path), "DATA") for name, path in bundle.resource_files().items()]
modules = PYZ(found.modules, [(name, str(path), "PYMODULE") for name, path in bundle.own_modules().items()])

icon = Path(workpath) / "jiancheng.ico"
artwork.write_icon(icon)
artwork.write_side_picture(Path(workpath) / "side.bmp")


def program(name, console):
    details = {}
    if sys.platform == "win32":
        from version_resource import version_resource

        details = {"icon": str(icon), "version": version_resource(name)}
    return EXE(modules, found.scripts, name=name, console=console, exclude_binaries=True, upx=False, **details)


folder = COLLECT(program(bundle.WINDOWED, False), program(bundle.CONSOLE, True), files, name="Jiancheng", upx=False)
(Path(folder.name) / "THIRD-PARTY-LICENCES.txt").write_text(notice, encoding="utf-8-sig")
