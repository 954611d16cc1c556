; knnlab.exe: opens the window without a console, wherever its folder is.
Target amd64-unicode
Name knnlab
OutFile "${FOLDER}/knnlab.exe"
Icon "${ICON}"
RequestExecutionLevel user
SilentInstall silent
!include FileFunc.nsh

Section
  ${GetParameters} $0
  ; With -I, no other Python's settings or a pupil's own random.py can get in.
  Exec '"$EXEDIR\python\pythonw.exe" -I -m knnlab $0'
SectionEnd
