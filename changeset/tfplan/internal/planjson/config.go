package planjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A Module is the configuration of a module. Terraform leaves out its locals and its
// dynamic blocks.
type Module struct {
	Resources []Resource      `json:"resources"`
	Calls     map[string]Call `json:"module_calls"`
	Outputs   map[string]struct {
		Expression References `json:"expression"`
		DependsOn  []string   `json:"depends_on"`
	} `json:"outputs"`
}

// A Block has what resources and module calls share.
type Block struct {
	// Arguments has each argument, and each nested block that is not dynamic.
	Arguments map[string]References `json:"expressions"`
	// Count and ForEach are nil if the block has no such argument, or one that only calls
	// functions on constants.
	Count     References `json:"count_expression"`
	ForEach   References `json:"for_each_expression"`
	DependsOn []string   `json:"depends_on"`
}

// hasOneInstance is false for a block that shows any sign of count or for_each.
func (b *Block) hasOneInstance() bool {
	isOfInstance := func(reference string) bool {
		return strings.HasPrefix(reference, "each.") || reference == "count.index"
	}
	for _, references := range b.Arguments {
		if slices.ContainsFunc(references, isOfInstance) {
			return false
		}
	}
	return b.Count == nil && b.ForEach == nil
}

// A Resource is a resource or data block.
type Resource struct {
	// Address is relative to the module.
	Address string `json:"address"`
	Mode    string `json:"mode"`
	Block
}

// A Call is a module block.
type Call struct {
	Block
	Module Module `json:"module"`
}

// References is what an expression or a block refers to. Its constants are not kept.
type References []string

// UnmarshalJSON reads an expression, or blocks of them.
func (r *References) UnmarshalJSON(data []byte) error {
	*r = References{}
	if !bytes.Contains(data, []byte(`"references"`)) {
		return nil
	}
	var tree any
	err := json.Unmarshal(data, &tree)
	*r = appendReferences(*r, tree)
	return err
}

func appendReferences(found References, tree any) References {
	switch tree := tree.(type) {
	case map[string]any:
		delete(tree, "constant_value")
		for _, child := range tree {
			found = appendReferences(found, child)
		}
	case []any:
		previous := ""
		for _, child := range tree {
			reference, ok := child.(string)
			if !ok {
				found = appendReferences(found, child)
				continue
			}
			if !shortens(reference, previous) {
				found = append(found, reference)
			}
			previous = reference
		}
	}
	return found
}

// shortens reports whether one reference is another less its last steps. Terraform lists
// a.b[0].c as that, then a.b[0], then a.b, though it waits for no other instance of a.b.
func shortens(reference, longer string) bool {
	rest, ok := strings.CutPrefix(longer, reference)
	return ok && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "["))
}
