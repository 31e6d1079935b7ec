; Installs for one user, with no administrator's rights, always in the same folder: agents keep
; its path. build.py defines VERSION, BUNDLE, ICON, OUTPUT and COMPRESSION.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID ${COMPRESSION}
Name "Cardkeep"
OutFile "${OUTPUT}"

!include MUI2.nsh
!define FOLDER "$LOCALAPPDATA\Programs\Cardkeep"
!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define ENTRY "${WINDOWS_KEY}\Uninstall\Cardkeep"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${FOLDER}\cardkeepw.exe"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString InUse ${LANG_ENGLISH} "Quit Cardkeep from its tray icon, and close the agents that use it."
LangString InUse ${LANG_SIMPCHINESE} "请从托盘图标退出 Cardkeep，并关闭正在使用它的智能体。"

; A running program cannot be opened for writing, nor replaced.
!macro WaitFor program
  ${DoWhile} ${FileExists} "${FOLDER}\${program}"
    ClearErrors
    FileOpen $0 "${FOLDER}\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY`
      Abort "$(InUse)"
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there. Settings, history and the vault are elsewhere.
!macro RemoveProgram
  !insertmacro WaitFor cardkeepw.exe
  !insertmacro WaitFor cardkeep.exe
  Delete "${FOLDER}\cardkeepw.exe"
  Delete "${FOLDER}\cardkeep.exe"
  RMDir /r "${FOLDER}\_internal"
!macroend

; Through PowerShell, because NSIS would cut a long PATH short.
!macro EditPath action
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive \
    -ExecutionPolicy Bypass -File "${FOLDER}\path.ps1" ${action}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
  StrCpy $INSTDIR "${FOLDER}"
  !insertmacro RemoveProgram
  SetOutPath "${FOLDER}"
  File /r "${BUNDLE}\*"
  File path.ps1
  WriteUninstaller "${FOLDER}\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Cardkeep.lnk" "${FOLDER}\cardkeepw.exe"
  !insertmacro EditPath add
  WriteRegStr HKCU "${ENTRY}" DisplayName "Cardkeep"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${FOLDER}\cardkeepw.exe"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"${FOLDER}\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  ; First, so that an uninstallation that is cancelled there leaves the agents connected.
  !insertmacro WaitFor cardkeepw.exe
  !insertmacro WaitFor cardkeep.exe
  ; Their hooks would otherwise fail at every prompt. An upgrade does not come this way.
  nsExec::ExecToLog '"${FOLDER}\cardkeep.exe" disconnect --all'
  Pop $0
  !insertmacro RemoveProgram
  !insertmacro EditPath remove
  Delete "${FOLDER}\path.ps1"
  Delete "${FOLDER}\uninstall.exe"
  RMDir "${FOLDER}"
  Delete "$SMPROGRAMS\Cardkeep.lnk"
  DeleteRegValue HKCU "${WINDOWS_KEY}\Run" "Cardkeep"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
