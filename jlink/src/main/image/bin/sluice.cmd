@echo off
setlocal DisableDelayedExpansion
if not exist "%~dp0java.exe" (
  echo sluice: this image was built for another system. Build one on Windows with: mvn package 1>&2
  exit /b 1
)
set kind=command
if "%~1"=="mcp" set kind=mcp
"%~dp0java.exe" "-XX:AOTCache=%~dp0..\lib\sluice.aot" "@%~dp0..\lib\%kind%.options" -m dev.sluice.launcher/dev.sluice.launcher.Main %*
exit /b %ERRORLEVEL%
