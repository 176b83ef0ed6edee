{
  global: offcenter_*;
  local: *;
};
