// What the generated `main` calls. None of it is inline, so for the usual types it can be compiled ahead of any solution.

namespace judge_driver {

template <class Unused>
class Calls {
public:
    Calls();
    template <class T>
    T argument(const char* what);
    void start_calls();
    int next_call(std::initializer_list<const char*> methods);
    void end_arguments();
    template <class T>
    void record(const T& value);
    template <class T>
    void record_first(const T& values, long long count);
    [[noreturn]] void finish();

private:
    Case<Unused>* state;
};

template <class U>
Calls<U>::Calls() : state(new Case<U>) {}
template <class U>
template <class T>
T Calls<U>::argument(const char* what) { return state->template argument<T>(what); }
template <class U>
void Calls<U>::start_calls() { state->start_calls(); }
template <class U>
int Calls<U>::next_call(std::initializer_list<const char*> methods) { return state->next_call(methods); }
template <class U>
void Calls<U>::end_arguments() { state->end_arguments(); }
template <class U>
template <class T>
void Calls<U>::record(const T& value) { state->record(value); }
template <class U>
template <class T>
void Calls<U>::record_first(const T& values, long long count) { state->record_first(values, count); }
template <class U>
void Calls<U>::finish() { state->finish(); }

}  // namespace judge_driver
