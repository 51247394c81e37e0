-- What `require "socket"` gives.
return require "anyorder.socket"
