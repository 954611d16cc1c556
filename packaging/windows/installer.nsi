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

; Windows will not delete a program that is running, so this comes before anything else goes.
!macro RemovePython
  ${Do}
    ClearErrors
    Delete "$INSTDIR\python\python*.exe"
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(IN_USE) /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  RMDir /r "$INSTDIR\python"
!macroend

Section
  ; An earlier release's modules must not outlive it.
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    !insertmacro RemovePython
  ${EndIf}
  SetOutPath $INSTDIR
  File /r "${FOLDER}/*"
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
  !insertmacro RemovePython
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
  DeleteRegKey HKCU "${CLASSES}\.knnlab"
  DeleteRegKey HKCU "${CLASSES}\knnlab.lab"
  DeleteRegKey HKCU "${ENTRY}"
  DeleteRegKey HKCU "Software\knnlab"
  ${RefreshShellIcons}
SectionEnd
