# The folders are layers, lowest first.
include libmcount/base/local.mk
include libmcount/state/local.mk
include libmcount/store/local.mk
include libmcount/objects/local.mk
include libmcount/runtimes/local.mk
include libmcount/count/local.mk
include libmcount/patch/local.mk
include libmcount/signals/local.mk
include libmcount/sample/local.mk
include libmcount/life/local.mk
include libmcount/wrap/local.mk
