// Reads the arguments of a function-style C++ solution from stdin, and prints its result.
// It comes before the solution, out of reach of the solution's macros, so nodes are template parameters.

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace judge_driver {

constexpr int malformed_case = 65;
constexpr std::size_t most_nodes = 4000000;

// It is a template so that a file which does not instantiate it spends no time on it.
template <class Unused>
class Case {
public:
    // Runs before the solution's own static initialisers, which may print too.
    Case() : real_stdout(fdopen(dup(1), "wb")) {
        if (!real_stdout || dup2(2, 1) < 0) fail("cannot keep debug prints from the result");
        std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
        char block[1 << 16];
        while (std::size_t size = std::fread(block, 1, sizeof block, stdin)) text.append(block, size);
        for (std::size_t end = 0; (end = text.find('\r', end)) != std::string::npos; ++end) {
            if (text[end + 1] != '\n') text[end] = '\n';
        }
        take("\xEF\xBB\xBF");
    }

    template <class T>
    T argument(const char* what) {
        expected = what;
        if (in_call && arguments_read++ > 0) need(",");
        T value{};
        read(value);
        if (!in_call) {
            at += std::strspn(&text[at], " \t\r");
            if (at < text.size() && text[at] != '\n') malformed();
        }
        return value;
    }

    // Reads the names of a design problem's calls, and enters the constructor's arguments.
    void start_calls() {
        calls = argument<std::vector<std::string>>("the names of the class and its calls");
        if (calls.empty()) refuse(1, "`[]`");
        enter_call("[");
        result = "[null";
    }

    // Enters the arguments of the next call and gives its place among `methods`, or -1 after the last.
    int next_call(std::initializer_list<const char*> methods) {
        if (++calls_made == calls.size()) {
            expected = "as many arrays of arguments as calls";
            need("]");
            end_arguments();
            result += ']';
            return -1;
        }
        std::string folded;
        for (char c : calls[calls_made]) {
            if (c != '_') folded += c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
        }
        int index = 0;
        for (const char* method : methods) {
            if (folded == method) {
                enter_call(",");
                result += ',';
                return index;
            }
            ++index;
        }
        expected = "a method of the class";
        refuse(1, "`" + calls[calls_made] + "`");
    }

    void end_arguments() {
        expected = "no more arguments";
        skip_blanks();
        if (in_call ? !take("]") : at < text.size()) malformed();
        in_call = false;
    }

    void record(std::nullptr_t) { result += "null"; }
    void record(bool value) { result += value ? "true" : "false"; }
    void record(char value) { record(std::string(1, value)); }
    void record(const char* value) { record(std::string(value)); }

    template <class T>
    typename std::enable_if<std::is_integral<T>::value>::type record(T value) {
        result += std::to_string(value);
    }

    // Five decimals as on the site, and more where five would lose something that a tight tolerance needs.
    void record(double value) {
        char digits[400];
        for (const char* format : {"%.5f", "%.15g", "%.17g"}) {
            std::snprintf(digits, sizeof digits, format, value);
            if (std::strtod(digits, nullptr) == value) break;
        }
        result += digits;
    }
    void record(long double value) { record(static_cast<double>(value)); }

    void record(const std::string& value) {
        result += '"';
        for (char c : value) {
            if (c >= 0 && c < ' ') {
                char escape[8];
                std::snprintf(escape, sizeof escape, "\\u%04x", c);
                result += escape;
                continue;
            }
            if (c == '"' || c == '\\') result += '\\';
            result += c;
        }
        result += '"';
    }

    template <class T>
    void record(const std::vector<T>& values) {
        record_first(values, static_cast<long long>(values.size()));
    }

    template <class T>
    void record_first(const std::vector<T>& values, long long count) {
        if (count < 0 || count > static_cast<long long>(values.size())) {
            fail("the function returned the length " + std::to_string(count) + " for an array of " +
                 std::to_string(values.size()));
        }
        result += '[';
        for (long long index = 0; index < count; ++index) {
            if (index > 0) result += ',';
            record(static_cast<const T&>(values[index]));
        }
        result += ']';
    }

    template <class Node>
    auto record(Node* head) -> decltype(void(head->next)) {
        std::vector<long long> values;
        for (; head; head = head->next) {
            if (values.size() > most_nodes) too_many_nodes("list");
            values.push_back(head->val);
        }
        record(values);
    }

    template <class Node>
    auto record(Node* root) -> decltype(void(root->left)) {
        std::deque<Node*> queue{root};
        result += '[';
        std::size_t kept = result.size();
        for (std::size_t places = 0; !queue.empty(); ++places, queue.pop_front()) {
            if (places > 2 * most_nodes) too_many_nodes("tree");
            if (places > 0) result += ',';
            Node* node = queue.front();
            if (!node) {
                record(nullptr);
                continue;
            }
            record(node->val);
            kept = result.size();
            queue.push_back(node->left);
            queue.push_back(node->right);
        }
        result.resize(kept);
        result += ']';
    }

    // Exits at once: on the site, nodes that are never freed are no fault, even under a sanitizer.
    [[noreturn]] void finish() {
        result += '\n';
        std::cout.flush();
        std::fflush(stdout);
        std::fwrite(result.data(), 1, result.size(), real_stdout);
        if (std::fflush(real_stdout) != 0) fail("cannot write the result");
        std::_Exit(0);
    }

private:
    std::FILE* real_stdout;
    std::string text, result;
    std::size_t at = 0, calls_made = 0, arguments_read = 0;
    std::vector<std::string> calls;
    const char* expected = "";
    bool in_call = false;

    [[noreturn]] static void fail(const std::string& message, int code = 1) {
        std::fprintf(stderr, "%s\n", message.c_str());
        std::_Exit(code);
    }

    [[noreturn]] static void too_many_nodes(const std::string& shape) {
        fail("the resulting " + shape + " has a cycle, or more than " + std::to_string(most_nodes) + " nodes");
    }

    [[noreturn]] void refuse(long long line, const std::string& found) const {
        fail("line " + std::to_string(line) + " of the case: expected " + expected + ", found " + found, malformed_case);
    }

    [[noreturn]] void malformed() const {
        bool ended = at >= text.size();
        std::size_t end = ended ? text.find_last_not_of(" \t\r\n") + 1 : at;
        long long line = std::count(text.begin(), text.begin() + end, '\n') + 1;
        if (ended) refuse(line + (end > 0), "the end of the case");
        refuse(line, "`" + text.substr(at, std::min<std::size_t>(40, std::strcspn(&text[at], "\r\n"))) + "`");
    }

    void skip_blanks() {
        while (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t') ++at;
    }

    bool take(const char* token) {
        skip_blanks();
        std::size_t length = std::strlen(token);
        if (std::strncmp(&text[at], token, length) != 0) return false;
        at += length;
        return true;
    }

    void need(const char* token) {
        if (!take(token)) malformed();
    }

    void enter_call(const char* separator) {
        expected = "an array of arguments for each call";
        need(separator);
        need("[");
        in_call = true;
        arguments_read = 0;
    }

    void read(bool& value) {
        value = take("true");
        if (!value) need("false");
    }

    template <class T>
    typename std::enable_if<std::is_integral<T>::value>::type read(T& value) {
        skip_blanks();
        char* end;
        errno = 0;
        long long wide = std::strtoll(&text[at], &end, 10);
        value = static_cast<T>(wide);
        if (end == &text[at] || *end == '.' || errno != 0 || value != wide) malformed();
        at = end - &text[0];
    }

    void read(double& value) {
        skip_blanks();
        char* end;
        value = std::strtod(&text[at], &end);
        if (end == &text[at]) malformed();
        at = end - &text[0];
    }

    void read(char& value) {
        skip_blanks();
        std::size_t start = at;
        std::string letters;
        read(letters);
        if (letters.size() != 1) at = start, malformed();
        value = letters[0];
    }

    void read(std::string& value) {
        need("\"");
        for (std::size_t start = at - 1; text[at] != '"';) {
            char c = text[at++];
            if (c == '\0' || c == '\n' || (c == '\\' && !unescape(value))) at = start, malformed();
            if (c != '\\') value += c;
        }
        ++at;
    }

    bool read_unit(unsigned& unit) {
        if (std::strspn(text.substr(at, 4).c_str(), "0123456789abcdefABCDEF") != 4) return false;
        unit = static_cast<unsigned>(std::stoul(text.substr(at, 4), nullptr, 16));
        at += 4;
        return true;
    }

    bool unescape(std::string& value) {
        char letter = text[at++];
        if (letter != 'u') {
            std::size_t index = std::string("\"\\/bfnrt").find(letter);
            if (index != std::string::npos) value += "\"\\/\b\f\n\r\t"[index];
            return index != std::string::npos;
        }
        unsigned point, low;
        if (!read_unit(point)) return false;
        if (point >> 10 == 0xD800 >> 10) {
            if (!take("\\u") || !read_unit(low)) return false;
            point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
        }
        int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        value += char("\0\xC0\xE0\xF0"[more] | point >> 6 * more);
        while (more-- > 0) value += char(0x80 | (point >> 6 * more & 0x3F));
        return true;
    }

    template <class T>
    void read(std::vector<T>& values) {
        need("[");
        while (!take("]")) {
            if (!values.empty()) need(",");
            T value{};
            read(value);
            values.push_back(std::move(value));
        }
        // A sanitizer can then see a read past the end.
        values.shrink_to_fit();
    }

    template <class Node>
    auto read(Node*& head) -> decltype(void(head->next)) {
        std::vector<decltype(head->val)> values;
        read(values);
        Node** tail = &head;
        for (auto value : values) {
            *tail = new Node(value);
            tail = &(*tail)->next;
        }
    }

    template <class Node>
    auto read(Node*& root) -> decltype(void(root->left)) {
        need("[");
        std::size_t start = at - 1;
        std::deque<Node**> places{&root};
        for (bool first = true; !take("]"); first = false) {
            if (!first) need(",");
            if (!take("null")) {
                if (places.empty()) at = start, malformed();
                decltype(root->val) value;
                read(value);
                Node* node = *places.front() = new Node(value);
                places.push_back(&node->left);
                places.push_back(&node->right);
            }
            if (!places.empty()) places.pop_front();
        }
    }
};

}  // namespace judge_driver
