// GCC puts off instantiating what a header's inline functions use until the end of each file that includes it.
// Evaluating these members here has that done once, inside the precompiled header. It declares no name.
#if __cpp_lib_constexpr_string >= 201907L && __cpp_char8_t && !defined _GLIBCXX_DEBUG
static_assert([]<class... _Char>(_Char...) {
    return ([] {
        _Char __text[20] = {1};
        const _Char* __start = __text;
        std::basic_string<_Char> __s, __a(__text), __b(__text, 20), __c(20, _Char()), __d(__text, __text + 20),
            __e(__start, __start + 20), __f(__b), __g(std::move(__f)), __h(__b, 1, 2);
        __s = __b, __s = std::move(__g), __s = __text, __s += __b, __s += __text, __s += _Char();
        __s.append(2, _Char()).append(__text, 2).insert(0, __text).insert(0, __b).insert(0, 1, _Char()).erase(1, 1);
        __s.resize(99), __s.reserve(200), __s.push_back(_Char()), __s.pop_back(), __s.swap(__a);
        __s = __b + __c, __s = __s.substr(1), __s.assign(__text, 3);
        std::basic_string_view<_Char> __view = __s;
        __s.find(_Char()), __s.compare(__b), __s == __b, __s[0], __s.back(), *__s.begin(), __s.end() - __s.begin();
        return __view.size() == 3 && *__s.c_str() && !__s.empty();
    }() && ...);
}(char(), wchar_t(), char8_t(), char16_t(), char32_t()));
#endif
