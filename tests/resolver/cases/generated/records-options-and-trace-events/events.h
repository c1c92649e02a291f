TRACE_EVENT(switched, TP_PROTO(int a));
//          ^ @switched
DEFINE_EVENT(family, woke, TP_PROTO(int a));
//                   ^ @woke
