// Package cursor walks a JSON or a YAML document through one interface, with the line of
// each value, so that both formats share one mapping to the SDK's types.
package cursor

// A Kind is the shape of a JSON or YAML value.
type Kind int

// The kinds.
const (
	Null Kind = iota + 1
	Text      // numbers too, as they are written
	Bool      // JSON only: in YAML the field decides whether NO is a boolean
	List
	Object
)

// String describes the kind for an error message.
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a single value", "a boolean", "a list", "an object"}[k]
}

// A Cursor walks a well-formed document. An object's keys and values come in turn. A method
// that fails has still consumed its value.
type Cursor interface {
	Kind() Kind            // of the next value
	Line() int             // of the next value
	Text() (string, error) // consumes a scalar
	Skip()                 // consumes any value
	Open() error           // enters a list or an object
	More() bool            // reports whether that has another value, and leaves it if not
}
