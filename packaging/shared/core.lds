{
  global:
    offcenter_*;
    /* process_allocator.cc */
    malloc; calloc; realloc; aligned_alloc; posix_memalign; free;
    _Znwm; _ZdlPv; _ZnwmSt11align_val_t; _ZdlPvSt11align_val_t;
  local: *;
};
