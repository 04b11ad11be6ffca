// Breadth-first search on a grid with a border of walls.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

const int FAR = 1e9;

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, m;
    std::cin >> n >> m;
    int width = m + 2;
    std::string cells(width, '#'), row;
    while (n--) {
        std::cin >> row;
        cells += '#' + row + '#';
    }
    cells += std::string(width, '#');
    int start = cells.find('S'), goal = cells.find('T');
    std::vector<int> steps(cells.size(), FAR);
    steps[start] = 0;
    std::queue<int> todo;
    todo.push(start);
    while (!todo.empty()) {
        int at = todo.front();
        todo.pop();
        for (int to : {at - width, at - 1, at + 1, at + width}) {
            if (cells[to] == '#' || steps[to] != FAR) continue;
            steps[to] = steps[at] + 1;
            todo.push(to);
        }
    }
    std::cout << (steps[goal] == FAR ? -1 : steps[goal]) << '\n';
    return 0;
}
