# Makes one program of a page's C++ blocks. Each is a scope within the first, or with -v context=HEADER within
# that header's Context.
BEGIN {
  print "#include <offcenter/offcenter.h>"
  print "#include <random>"
  print "#include <offcenter/peikert/convert.h>"
  if (context) print "#include \"" context "\""
  print context ? "struct Page : Context { void Run() {" : "int main() {"
}
/^```cpp$/ {
  inside = 1
  scoped = ++blocks > 1 || context
  if (scoped) print "{"
  printf "#line %d \"%s\"\n", FNR + 1, FILENAME
  next
}
/^```/ {
  if (inside && scoped) print "}"
  inside = 0
}
inside
END {
  print context ? "} }; int main() { Page().Run(); }" : "}"
  exit blocks < 2
}
