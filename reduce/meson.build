reduce_dep = trace_dep
