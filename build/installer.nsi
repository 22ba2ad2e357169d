; A per-user installer. windows_package.py defines VERSION, FOLDER, ARTWORK, REMOVALS, KILOBYTES and OUT.

; Wine without its 32-bit half runs only 64-bit installers, but NSIS for Windows cannot make them.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
; In MB. The two programs hold the same modules, and a dictionary larger than one of them stores those once.
SetCompressorDictSize 48
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define PROGRAM "$INSTDIR\Jiancheng.exe"
!define SHORTCUT "Jiancheng 简称.lnk"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Jiancheng"
!define EXTENSION_KEY "Software\Classes\.jiancheng"
!define FILE_TYPE "Jiancheng.Project"
!define FILE_TYPE_KEY "Software\Classes\${FILE_TYPE}"

Name "$(Title)"
OutFile "${OUT}"
BrandingText "Jiancheng ${VERSION}"
; Preferences are in $LOCALAPPDATA\Jiancheng.
InstallDir "$LOCALAPPDATA\Programs\Jiancheng"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Jiancheng"
VIAddVersionKey /LANG=0 FileDescription "Jiancheng 简称 Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!define MUI_ICON "${ARTWORK}/jiancheng.ico"
!define MUI_UNICON "${ARTWORK}/jiancheng.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ARTWORK}/side.bmp"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
; The finish page's second tick box, put to another use.
!define MUI_FINISHPAGE_SHOWREADME
!define MUI_FINISHPAGE_SHOWREADME_TEXT "$(DesktopShortcut)"
!define MUI_FINISHPAGE_SHOWREADME_FUNCTION AddDesktopShortcut
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The system's language picks one. The first is the fallback.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!macro Translate name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Translate Title "Jiancheng" "Jiancheng 简称"
!insertmacro Translate ProjectType "Jiancheng project" "简称项目"
!insertmacro Translate DesktopShortcut "Add a shortcut to the desktop" "创建桌面快捷方式"
!insertmacro Translate WorkStays "This removes the program. Your projects, backups and settings stay." \
  "即将卸载本程序。您的项目、备份和设置都会保留。"
!insertmacro Translate StillRunning "Jiancheng is open. Close it, then choose Retry." \
  "简称正在运行。请先关闭它，再点击“重试”。"
!insertmacro Translate NotWritable "You cannot write to $INSTDIR. Run the installer again and choose another folder." \
  "无法写入 $INSTDIR。请重新运行安装程序，并选择其他文件夹。"
!insertmacro Translate OldWindows "Jiancheng needs 64-bit Windows 10, version 1809 or later, or Windows 11." \
  "简称需要 64 位的 Windows 10（1809 或更高版本）或 Windows 11。"

; Windows refuses to open a running program for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro WaitUntilBothClosed folder
  !insertmacro WaitUntilClosed "${folder}\Jiancheng.exe"
  !insertmacro WaitUntilClosed "${folder}\jiancheng-cli.exe"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
  ; Version 1809, the oldest that Qt 6 supports.
  ${OrIfNot} ${AtLeastBuild} 17763
    MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function AddDesktopShortcut
  CreateShortcut "$DESKTOP\${SHORTCUT}" "${PROGRAM}"
FunctionEnd

Function RequireWritableFolder
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "$(NotWritable)" /SD IDOK
    Abort
  ${EndIf}
  Delete $0
FunctionEnd

; Only the old version's uninstaller knows which files were its own.
Function RemoveOldVersion
  ReadRegStr $1 HKCU "${UNINSTALL_KEY}" InstallLocation
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall.exe"
    !insertmacro WaitUntilBothClosed $1
    ; With _?= it runs in place, so it can be waited for, and cannot delete itself.
    ExecWait '"$1\uninstall.exe" /S _?=$1'
    Delete "$1\uninstall.exe"
    RMDir $1
  ${EndIf}
FunctionEnd

Section
  Call RequireWritableFolder
  !insertmacro WaitUntilBothClosed $INSTDIR
  StrCpy $2 ""
  ${IfThen} ${FileExists} "$DESKTOP\${SHORTCUT}" ${|} StrCpy $2 "had a desktop shortcut" ${|}
  Call RemoveOldVersion

  SetOutPath "$INSTDIR"
  File /r "${FOLDER}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${SHORTCUT}" "${PROGRAM}"
  ${IfThen} $2 != "" ${|} Call AddDesktopShortcut ${|}

  WriteRegStr HKCU "${EXTENSION_KEY}" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${FILE_TYPE_KEY}" "" "$(ProjectType)"
  WriteRegStr HKCU "${FILE_TYPE_KEY}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${FILE_TYPE_KEY}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Jiancheng 简称"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilBothClosed $INSTDIR
  ; Each installed file is named, so that a project saved among them survives.
  !include /CHARSET=UTF8 "${REMOVALS}"
  ; This is usually a copy, and the original cannot be deleted until it has ended.
  ${If} $EXEPATH != "$INSTDIR\uninstall.exe"
    ${For} $0 1 50
      Delete "$INSTDIR\uninstall.exe"
      ${IfNotThen} ${FileExists} "$INSTDIR\uninstall.exe" ${|} ${Break} ${|}
      Sleep 200
    ${Next}
  ${EndIf}
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${SHORTCUT}"
  Delete "$DESKTOP\${SHORTCUT}"
  DeleteRegKey HKCU "${EXTENSION_KEY}"
  DeleteRegKey HKCU "${FILE_TYPE_KEY}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro AnnounceFileTypes
SectionEnd
