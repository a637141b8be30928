//! The signature of a function-style problem. `function` reads and writes its text form.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Signature {
    Function(Function),
    /// A class, and a list of calls on one object of it.
    Design {
        class: String,
        constructor: Vec<Parameter>,
        methods: Vec<Function>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Type>,
    /// The parameter whose value after the call is the result.
    pub in_place: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Long,
    Double,
    Bool,
    Char,
    String,
    ListNode,
    TreeNode,
    Array(Box<Type>),
}
