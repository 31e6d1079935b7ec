# Puts this script's folder on the user's PATH, or takes it off. The other entries stay as written.
param([ValidateSet('add', 'remove')] [string] $Action)
$ErrorActionPreference = 'Stop'

$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$entries = @($path -split ';' | Where-Object { $_ -and $_ -ne $PSScriptRoot })
if ($Action -eq 'add') { $entries += $PSScriptRoot }
$key.SetValue('Path', ($entries -join ';'), 'ExpandString')
