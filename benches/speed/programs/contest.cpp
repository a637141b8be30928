// Adds two numbers the way a contestant's template would.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    vector<long long> values(2);
    for (auto &value : values) cin >> value;
    sort(values.begin(), values.end());
    cout << accumulate(values.begin(), values.end(), 0LL) << '\n';
}
