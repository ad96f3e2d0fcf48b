package recordfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A %TAG directive's prefix is copied to each node that uses it, however long.
var tagDirective = regexp.MustCompile(`(^|[\n\x{85}\x{2028}\x{2029}\x{feff}])%TAG`)

func parseYAML(text string) (cursor, error) {
	if countMarks(text) > maxYAMLMarks {
		return nil, errTooManyMarks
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
		budget: min(yamlSlack+yamlGrowth*int64(len(text)), maxBytes),
	}, nil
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
			return nil, errEmpty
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
				return nil, errorAt(doc.Line, "a second YAML document starts here; join the lists into one")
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
			return errorAt(lineAt(text, at[0]), "invalid YAML: put quotes around a value that starts with * or @")
		}
	}
	if at := strings.Index(text, "\n\t"); at >= 0 && lineAt(text, at+1) == line {
		return errorAt(line, "invalid YAML: the line is indented with a tab; use spaces")
	}
	if at := strings.Index(text, ":\u00a0"); at >= 0 {
		return errorAt(lineAt(text, at), "invalid YAML: a no-break space follows a colon; use a plain space")
	}
	return errorAt(line, "invalid YAML: %.200s", m[2])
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

func (c *yamlCursor) kind() kind {
	switch n := resolve(c.peek()); {
	case n.Kind == yaml.MappingNode:
		return kindObject
	case n.Kind == yaml.SequenceNode:
		return kindList
	case n.Tag == "!!null":
		return kindNull
	}
	return kindText
}

func (c *yamlCursor) line() int { return c.peek().Line }

func (c *yamlCursor) skip() {
	top := &c.stack[len(c.stack)-1]
	*top = (*top)[1:]
}

// take consumes a node. It refuses tags such as !Ref and !!binary, under which
// the text is not the value.
func (c *yamlCursor) take() (*yaml.Node, error) {
	n := resolve(c.peek())
	c.skip()
	switch n.Tag {
	case "!!str", "!!int", "!!float", "!!bool", "!!timestamp", "!!seq", "!!map":
		return n, nil
	}
	return nil, fmt.Errorf("the YAML tag %.80q is not supported; write the value itself", n.Tag)
}

func (c *yamlCursor) text() (string, error) {
	n, err := c.take()
	if err != nil {
		return "", err
	}
	return n.Value, nil
}

func (c *yamlCursor) open() error {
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

func (c *yamlCursor) more() bool {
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
// be refused like any repeated key.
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
