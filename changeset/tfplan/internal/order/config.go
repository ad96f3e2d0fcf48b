package order

import (
	"regexp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/internal/graph"
)

// A node is something in a configuration that can be waited for.
type node struct {
	module string // as a prefix, without indexes: "module.a.module.b."
	kind   kind
	name   string
}

type kind uint8

const (
	resource   kind = iota // all of a resource's instances or, if its name has an index, one
	inputs                 // what each instance of a resource waits for
	zoneID                 // a resource's zone_id
	recordName             // a resource's name argument
	pointsAt               // a record's alias block and its values
	variable               // of a module
	output                 // of a module
	allOutputs             // of a module
	start                  // what everything in a module waits for
	finish                 // everything in a module
	anyLocal               // a local value, whose references the plan does not show
	anyEach                // each.key or each.value
)

// A config is the graph of what waits for what.
type config struct {
	numbers map[node]int32
	edges   []graph.Edge
	// aliases has, by a resource's inputs, the references of an alias block that is not dynamic.
	aliases map[node]planjson.References
	kinds   []kind // by number

	graph  graph.Graph
	height []int32             // nothing waits for a node that is higher
	known  map[graph.Edge]bool // the edges, and the answers of reaches so far
}

func newConfig(root *planjson.Module) *config {
	c := &config{numbers: map[node]int32{}, aliases: map[node]planjson.References{}, known: map[graph.Edge]bool{}}
	c.addModule("", root)
	c.graph = graph.New(len(c.numbers), c.edges)
	c.height, _ = c.graph.Components()
	return c
}

func (c *config) number(n node) int32 {
	number, ok := c.numbers[n]
	if !ok {
		number = int32(len(c.numbers))
		c.numbers[n] = number
		c.kinds = append(c.kinds, n.kind)
	}
	return number
}

func (c *config) addEdge(waiting, awaited node) {
	edge := graph.Edge{From: c.number(waiting), To: c.number(awaited)}
	if !c.known[edge] {
		c.known[edge] = true
		c.edges = append(c.edges, edge)
	}
}

func (c *config) addModule(path string, m *planjson.Module) {
	for i := range m.Resources {
		c.addResource(path, &m.Resources[i])
	}
	for name, o := range m.Outputs {
		self := node{path, output, name}
		c.addEdge(node{module: path, kind: allOutputs}, self)
		c.addReferences(self, path, o.Expression, allOutputs)
		c.addReferences(self, path, o.DependsOn, finish)
	}
	for name, call := range m.Calls {
		inner := path + "module." + name + "."
		c.addEdge(node{module: path, kind: finish}, node{module: inner, kind: finish})
		c.addMetaArguments(node{module: inner, kind: start}, path, &call.Block)
		for argument, references := range call.Arguments {
			c.addReferences(node{inner, variable, argument}, path, references, allOutputs)
		}
		c.addModule(inner, &call.Module)
	}
}

func (c *config) addResource(path string, r *planjson.Resource) {
	all, self := node{path, resource, r.Address}, node{path, inputs, r.Address}
	c.addEdge(node{module: path, kind: finish}, all)
	c.addEdge(all, self)
	c.addMetaArguments(self, path, &r.Block)
	for argument, references := range r.Arguments {
		c.addReferences(self, path, references, allOutputs)
		if argument == "alias" {
			c.aliases[self] = references
		}
		switch argument {
		case "zone_id":
			c.addReferences(node{path, zoneID, r.Address}, path, references, allOutputs)
		case "name":
			c.addReferences(node{path, recordName, r.Address}, path, references, allOutputs)
		case "alias", "records":
			c.addReferences(node{path, pointsAt, r.Address}, path, references, allOutputs)
		}
	}
}

func (c *config) addMetaArguments(waiting node, path string, b *planjson.Block) {
	if path != "" {
		c.addEdge(waiting, node{module: path, kind: start})
	}
	c.addReferences(waiting, path, slices.Concat(b.Count, b.ForEach), allOutputs)
	c.addReferences(waiting, path, b.DependsOn, finish)
}

// referencePattern splits a reference into its kind or type, its name, an index and an attribute.
var referencePattern = regexp.MustCompile(`^((?:data\.|ephemeral\.)?[^.\[]+)\.([^.\[]+)(` + planjson.IndexPattern + `)?(?:\.([^.\[]+))?`)

// addReferences takes references made in a module. One to a whole module stands for
// that module's node of the given kind.
func (c *config) addReferences(waiting node, path string, references []string, wholeModule kind) {
	for _, reference := range references {
		parts := referencePattern.FindStringSubmatch(reference)
		if parts == nil {
			continue
		}
		first, name, index, attribute := parts[1], parts[2], parts[3], parts[4]
		switch {
		case first == "var":
			c.addEdge(waiting, node{path, variable, name})
		case first == "local":
			c.addEdge(waiting, node{kind: anyLocal})
		case first == "each" && waiting.kind != inputs: // which stands for the for_each argument
			c.addEdge(waiting, node{kind: anyEach})
		case first == "module" && attribute == "":
			c.addEdge(waiting, node{module: path + "module." + name + ".", kind: wholeModule})
		case first == "module":
			c.addEdge(waiting, node{path + "module." + name + ".", output, attribute})
		default: // "count.index" and its like become nodes that lead nowhere
			awaited := node{path, resource, first + "." + name + index}
			c.addEdge(waiting, awaited)
			c.addEdge(awaited, node{path, inputs, first + "." + name})
		}
	}
}

// absent is the number of a node that the configuration lacks.
const absent = -1

func (c *config) find(n node) int32 {
	number, ok := c.numbers[n]
	if !ok {
		return absent
	}
	return number
}

// reaches reports whether one node waits for another, directly or not.
func (c *config) reaches(from, to int32) bool {
	if from == absent || to == absent || c.height[from] <= c.height[to] {
		return false
	}
	next, pair := c.graph.Next(from), graph.Edge{From: from, To: to}
	if len(next) == 0 {
		return false
	}
	if answer, ok := c.known[pair]; ok {
		return answer
	}
	c.known[pair] = false // in case of a cycle, which Terraform would have rejected
	c.known[pair] = slices.ContainsFunc(next, func(n int32) bool { return c.reaches(n, to) })
	return c.known[pair]
}

// walk returns the nodes that one waits for, itself included. It goes on past a resource
// only if transitive is true.
func (c *config) walk(from int32, transitive bool) []int32 {
	if from == absent {
		return nil
	}
	found, seen := []int32{from}, map[int32]bool{from: true}
	for i := 0; i < len(found); i++ {
		if !transitive && c.kinds[found[i]] == resource {
			continue
		}
		for _, next := range c.graph.Next(found[i]) {
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found
}

var callPattern = regexp.MustCompile(`(module\.[^.\[]+)(` + planjson.IndexPattern + `)?`)

// A call is one step of a module instance's address.
type call struct{ name, index string }

// splitModule returns the steps of a module instance's address, and its path as nodes have it.
func splitModule(address string) (calls []call, path string) {
	var b strings.Builder
	for _, parts := range callPattern.FindAllStringSubmatch(address, -1) {
		calls = append(calls, call{parts[1], parts[2]})
		b.WriteString(parts[1] + ".")
	}
	return calls, b.String()
}
