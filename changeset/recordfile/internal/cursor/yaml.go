package cursor

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
)

const (
	// The parser builds the whole tree, at some 200 bytes a node, before anything in it can
	// be counted. So the limit is on the punctuation that starts nodes.
	maxYAMLMarks = 1_500_000

	// Aliases and merges may expand a document to yamlSlack bytes plus yamlGrowth times its
	// size, counting each node as its text plus yamlNodeCost.
	yamlSlack     = 2 << 20
	yamlGrowth    = 32
	yamlNodeCost  = 16
	maxMergeDepth = 32
)

var (
	errTooManyMarks = diag.Fatalf("the YAML is over the limit of %d keys, items, brackets and comments; use JSON", maxYAMLMarks)
	errExpansion    = diag.Fatalf("the YAML aliases and merges expand too far, or refer to themselves")
)

// A %TAG directive's prefix is copied to each node that uses it, however long.
var tagDirective = regexp.MustCompile(`(^|[\n\x{85}\x{2028}\x{2029}\x{feff}])%TAG`)

// YAML returns a cursor at the start of the one document in a YAML text, or its syntax error.
func YAML(text string) (Cursor, error) {
	if err := CheckYAMLSize(text); err != nil {
		return nil, err
	}
	if strings.Contains(text, "%TAG") && tagDirective.MatchString(text) {
		return nil, errors.New("the YAML directive %TAG is not supported")
	}
	document, err := onlyDocument(text)
	if err != nil {
		return nil, err
	}
	return &yamlCursor{
		stack:  [][]*yaml.Node{{document}},
		budget: min(yamlSlack+yamlGrowth*int64(len(text)), limit.Bytes),
	}, nil
}

// CheckYAMLSize returns an error if parsing a YAML text could take too much memory.
func CheckYAMLSize(text string) error {
	if countMarks(text) > maxYAMLMarks {
		return errTooManyMarks
	}
	return nil
}

// countMarks counts the punctuation that can start a node or a comment, even
// inside quotes. The parser makes at most three nodes for each.
func countMarks(text string) int {
	marks := 0
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{', '#':
			marks++
		case ':', '-', '?':
			// Some of YAML's line breaks are outside ASCII.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				marks++
			}
		}
	}
	return marks
}

// onlyDocument returns the root of the one document that is not blank.
func onlyDocument(text string) (*yaml.Node, error) {
	var only *yaml.Node
	for dec := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		switch err := dec.Decode(&doc); {
		case errors.Is(err, io.EOF) && only == nil:
			return nil, diag.ErrEmpty
		case errors.Is(err, io.EOF):
			return only, nil
		case err != nil:
			return nil, yamlSyntaxError(text, err)
		}
		for _, n := range doc.Content {
			if n.ShortTag() == "!!null" && n.Value == "" && len(n.Content) == 0 {
				continue
			}
			if only != nil {
				return nil, diag.AtLine(doc.Line, "a second YAML document starts here; join the lists into one")
			}
			only = n
		}
	}
}

var (
	yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	bareSign    = regexp.MustCompile(`(?m)^[^#\n]*(?:[:-] +|\[ *)(?:\*(?:[.,}\]]|\s*$)|@)`)
)

func yamlSyntaxError(text string, err error) error {
	m := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1]) // 0 where the parser gives none
	if strings.Contains(m[2], "alphabetic or numeric") || strings.Contains(m[2], "cannot start any token") {
		if at := bareSign.FindStringIndex(text); at != nil {
			return diag.AtLine(diag.LineAt(text, at[0]), "invalid YAML: put quotes around a value that starts with * or @")
		}
	}
	if at := strings.Index(text, "\n\t"); at >= 0 && diag.LineAt(text, at+1) == line {
		return diag.AtLine(line, "invalid YAML: the line is indented with a tab; use spaces")
	}
	if at := strings.Index(text, ":\u00a0"); at >= 0 {
		return diag.AtLine(diag.LineAt(text, at), "invalid YAML: a no-break space follows a colon; use a plain space")
	}
	return diag.AtLine(line, "invalid YAML: %.200s", m[2])
}

// A yamlCursor walks nodes rather than decoded values, so that each scalar
// keeps its text: NO is Norway, and 1.10 is not 1.1.
type yamlCursor struct {
	stack  [][]*yaml.Node // what is left of each open list or object
	budget int64          // bytes of expansion left
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (c *yamlCursor) peek() *yaml.Node { return c.stack[len(c.stack)-1][0] }

func (c *yamlCursor) Kind() Kind {
	switch n := resolve(c.peek()); {
	case n.Kind == yaml.MappingNode:
		return Object
	case n.Kind == yaml.SequenceNode:
		return List
	case n.Tag == "!!null":
		return Null
	}
	return Text
}

func (c *yamlCursor) Line() int { return c.peek().Line }

func (c *yamlCursor) Skip() {
	top := &c.stack[len(c.stack)-1]
	*top = (*top)[1:]
}

// take consumes a node. It rejects tags such as !Ref and !!binary, under which
// the text is not the value.
func (c *yamlCursor) take() (*yaml.Node, error) {
	n := resolve(c.peek())
	c.Skip()
	switch n.Tag {
	case "!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!seq", "!!map":
		return n, nil
	}
	return nil, fmt.Errorf("the YAML tag %.80q is not supported; write the value itself", n.Tag)
}

func (c *yamlCursor) Text() (string, error) {
	n, err := c.take()
	if err != nil {
		return "", err
	}
	return n.Value, nil
}

func (c *yamlCursor) Open() error {
	n, err := c.take()
	if err != nil {
		return err
	}
	content, err := c.expand(n, 0)
	if err != nil {
		return err
	}
	c.stack = append(c.stack, content)
	return nil
}

func (c *yamlCursor) More() bool {
	if len(c.stack[len(c.stack)-1]) > 0 {
		return true
	}
	c.stack = c.stack[:len(c.stack)-1]
	return false
}

// expand returns the content of a list or an object, with "<<" merged in.
func (c *yamlCursor) expand(n *yaml.Node, depth int) ([]*yaml.Node, error) {
	merge := -1
	for i, child := range n.Content {
		c.budget -= yamlNodeCost + int64(len(resolve(child).Value))
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Tag == "!!merge" {
			if merge >= 0 {
				return nil, errors.New("the key << is given twice; merge a list instead, as in <<: [*a, *b]")
			}
			merge = i
		}
	}
	if c.budget < 0 || depth > maxMergeDepth {
		return nil, errExpansion
	}
	if merge < 0 {
		return n.Content, nil
	}
	return c.merge(slices.Concat(n.Content[:merge], n.Content[merge+2:]), resolve(n.Content[merge+1]), depth)
}

// merge adds to pairs the keys of from, an object or a list of them. The
// first object to give a key wins; one that gives it twice passes both on, to
// be rejected like any repeated key.
func (c *yamlCursor) merge(pairs []*yaml.Node, from *yaml.Node, depth int) ([]*yaml.Node, error) {
	sources := []*yaml.Node{from}
	if from.Kind == yaml.SequenceNode {
		sources = from.Content
	}
	keyOf := func(n *yaml.Node) string { return strings.ToLower(resolve(n).Value) }
	taken := map[string]bool{}
	noted := 0
	for _, source := range sources {
		source = resolve(source)
		if source.Kind != yaml.MappingNode {
			return nil, errors.New("the key << takes an object or a list of objects")
		}
		c.budget -= yamlNodeCost
		inherited, err := c.expand(source, depth+1)
		if err != nil {
			return nil, err
		}
		for ; noted < len(pairs); noted += 2 {
			taken[keyOf(pairs[noted])] = true
		}
		for pair := range slices.Chunk(inherited, 2) {
			if !taken[keyOf(pair[0])] {
				pairs = append(pairs, pair...)
			}
		}
	}
	return pairs, nil
}
