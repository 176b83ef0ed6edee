# Makes one program of a page's C++ blocks. The first opens main, and each later one is a scope in it.
BEGIN {
  print "#include <offcenter/offcenter.h>"
  print "#include <random>"
  print "#include <offcenter/peikert/convert.h>"
  print "int main() {"
}
/^```cpp$/ {
  inside = 1
  if (++blocks > 1) print "{"
  printf "#line %d \"%s\"\n", FNR + 1, FILENAME
  next
}
/^```/ {
  if (inside && blocks > 1) print "}"
  inside = 0
}
inside
END {
  print "}"
  exit blocks < 2
}
