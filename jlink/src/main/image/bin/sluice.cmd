@echo off
setlocal DisableDelayedExpansion
if not exist "%~dp0java.exe" (
  echo sluice: this image was built for another system. Build one on Windows with: mvn package 1>&2
  exit /b 1
)
"%~dp0java.exe" "-XX:AOTCache=%~dp0..\lib\sluice.aot" -m dev.sluice.launcher/dev.sluice.launcher.Main %*
exit /b %ERRORLEVEL%
