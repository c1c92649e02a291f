obj-$(CONFIG_FAST) += a.o
#     ^ def fast~
