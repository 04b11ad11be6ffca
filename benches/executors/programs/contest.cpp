#include <bits/stdc++.h>
using namespace std;

// The sum of an array, as a contestant writes it. The benchmark puts in a bug, and pragmas.
int main() {
  int n;
  cin >> n;
  vector<long long> a(n);
  for (auto &x : a) cin >> x;
  sort(a.begin(), a.end());
  long long sum = accumulate(a.begin(), a.end(), 0LL);
  // BUG
  cout << sum << endl;
}
