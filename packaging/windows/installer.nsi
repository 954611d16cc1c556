; Installs for one user, so that it needs no administrator.
Target amd64-unicode
Name knnlab
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\knnlab"

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\knnlab"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\knnlab.exe"
!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include WinMessages.nsh

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE French

LangString LAB_FILE ${LANG_ENGLISH} "knnlab lab"
LangString LAB_FILE ${LANG_FRENCH} "Labo knnlab"
LangString IN_USE ${LANG_ENGLISH} "knnlab is open. Save your work and close it, then try again."
LangString IN_USE ${LANG_FRENCH} "knnlab est ouvert. Enregistrez votre travail et fermez-le, puis réessayez."

; Windows will not open a running program for writing. Asking so changes nothing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    SetFileAttributes "$INSTDIR\${PROGRAM}" NORMAL
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(IN_USE) /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; The window, then the commands. This comes before any file is touched.
!macro WaitForKnnlab
  !insertmacro WaitUntilClosed python\pythonw.exe
  !insertmacro WaitUntilClosed python\python.exe
!macroend

!macro EditPath VERB
  nsExec::Exec '"$INSTDIR\python\python.exe" -I "$INSTDIR\python\user_path.py" ${VERB} "$INSTDIR"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Section
  !insertmacro WaitForKnnlab
  ; An earlier release's modules must not outlive it.
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    RMDir /r "$INSTDIR\python"
  ${EndIf}
  SetOutPath "$INSTDIR\python"
  File user_path.py
  SetOutPath $INSTDIR
  File /r "${FOLDER}/*"
  !insertmacro EditPath add
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\knnlab.lnk" "$INSTDIR\knnlab.exe"

  WriteRegStr HKCU "${CLASSES}\.knnlab" "" "knnlab.lab"
  WriteRegStr HKCU "${CLASSES}\knnlab.lab" "" $(LAB_FILE)
  WriteRegStr HKCU "${CLASSES}\knnlab.lab\DefaultIcon" "" "$INSTDIR\knnlab.exe,0"
  WriteRegStr HKCU "${CLASSES}\knnlab.lab\shell\open\command" "" '"$INSTDIR\knnlab.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${ENTRY}" DisplayName knnlab
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\knnlab.exe,0"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

; By name, so that a lab saved in this folder stays. So does unsaved work awaiting recovery.
Section Uninstall
  !insertmacro WaitForKnnlab
  !insertmacro EditPath remove
  RMDir /r "$INSTDIR\python"
  Delete "$INSTDIR\knnlab.exe"
  Delete "$INSTDIR\knnlab.com"
  Delete "$INSTDIR\README.txt"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\knnlab.lnk"
  RMDir "$LOCALAPPDATA\knnlab\knnlab\recovery"
  RMDir "$LOCALAPPDATA\knnlab\knnlab"
  RMDir "$LOCALAPPDATA\knnlab"
  ; The vectors of the user's texts and pictures. The models stay, since other programs share them.
  RMDir /r "$PROFILE\.cache\huggingface\assets\knnlab"
  DeleteRegKey HKCU "${CLASSES}\.knnlab"
  DeleteRegKey HKCU "${CLASSES}\knnlab.lab"
  DeleteRegKey HKCU "${ENTRY}"
  DeleteRegKey HKCU "Software\knnlab"
  ${RefreshShellIcons}
SectionEnd
