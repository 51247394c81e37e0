-- In skynet, this module adds `register`.
return require "skynet"
