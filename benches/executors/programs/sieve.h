// Put before a program, so that it fills a sieve before it reads.
static bool is_composite[10'000'001];
extern const int prime_count = [] {
  int count = 0;
  for (long long i = 2; i <= 10'000'000; i++) {
    if (is_composite[i]) continue;
    count++;
    for (long long multiple = i * i; multiple <= 10'000'000; multiple += i) is_composite[multiple] = true;
  }
  return count;
}();
