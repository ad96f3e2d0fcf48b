// Package order says which steps of a plan Terraform is certain to finish before it
// starts which others, and where unknown values come from. Where the plan's JSON proves
// nothing, any order is possible.
package order

import (
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

// A Step is the write of a resource's object, or its destruction.
type Step struct {
	Change  *planjson.Change
	Destroy bool
}

// An Order answers for one plan. It is not safe for concurrent use.
type Order struct {
	plan    *planjson.Plan
	config  *config
	objects map[*planjson.Change]*object
	// inState has resources as the state's dependencies name them.
	inState map[string]bool
	// pending has the objects that change or are read late, by the nodes that stand for them.
	pending map[int32][]*object
	// referenced has the pending objects whose values go into some change.
	referenced []*object
}

// An object is a change's place in the configuration.
type object struct {
	*planjson.Change
	calls []call
	// block is the resource as the state's dependencies name it.
	block                        string
	inputs, all, instance        int32
	zoneID, recordName, pointsAt int32
	// hidesAlias says that the alias may refer to something that the plan does not show.
	hidesAlias bool
}

// New returns the order of a plan.
func New(plan *planjson.Plan) *Order {
	o := &Order{
		plan: plan, config: newConfig(&plan.Config),
		objects: make(map[*planjson.Change]*object, len(plan.Changes)), inState: map[string]bool{}, pending: map[int32][]*object{},
	}
	for _, c := range plan.Changes {
		obj := o.locate(c)
		o.objects[c] = obj
		if c.InState {
			o.inState[obj.block] = true
		}
		if !c.Action.Changes() && c.Action != planjson.ReadLate {
			continue
		}
		o.pending[obj.all] = append(o.pending[obj.all], obj)
		if obj.instance != obj.all {
			o.pending[obj.instance] = append(o.pending[obj.instance], obj)
		}
		if o.isReferenced(obj) {
			o.referenced = append(o.referenced, obj)
		}
	}
	return o
}

func (o *Order) locate(c *planjson.Change) *object {
	calls, path := splitModule(c.Module)
	name := c.Type + "." + c.Name
	self := node{path, inputs, name}
	obj := &object{
		Change: c, calls: calls, block: path + name,
		inputs:     o.config.find(self),
		zoneID:     o.config.find(node{path, zoneID, name}),
		recordName: o.config.find(node{path, recordName, name}),
		pointsAt:   o.config.find(node{path, pointsAt, name}),
		all:        o.config.find(node{path, resource, name}),
		instance:   o.config.find(node{path, resource, strings.TrimPrefix(c.Address, c.Module+".")}),
	}
	if c.After == nil || len(c.After.Alias) == 0 {
		return obj
	}
	references, isStatic := o.config.aliases[self]
	obj.hidesAlias = !isStatic || len(references) > 0 && o.config.reaches(obj.inputs, o.config.find(node{kind: anyLocal}))
	return obj
}

// Proves reports whether the first step is certain to end before the second starts.
func (o *Order) Proves(first, second Step) bool {
	if first.Change == second.Change {
		return first.Destroy != second.Destroy && first.Destroy == (first.Change.Action == planjson.DeleteThenCreate)
	}
	a, b := o.objects[first.Change], o.objects[second.Change]
	if !mayBeLinked(a, b) {
		return false
	}
	switch {
	case first.Destroy && second.Destroy:
		return a.dependedOn(b)
	case !first.Destroy && !second.Destroy:
		return o.refers(b, a)
	}
	// A destruction comes before the writes that it is linked to or, under
	// create_before_destroy, after them. Only a replacement shows which.
	shown := first.Destroy && a.Action == planjson.DeleteThenCreate || second.Destroy && b.Action == planjson.CreateThenDelete
	return shown && (a.dependedOn(b) || b.dependedOn(a) || o.refers(b, a))
}

// Suggests is Proves, or signs that the second step is an alias which refers to the first
// through a local value or a dynamic block. The plan shows neither, but it does list what
// is referred to.
func (o *Order) Suggests(first, second Step) bool {
	if o.Proves(first, second) {
		return true
	}
	a, b := o.objects[first.Change], o.objects[second.Change]
	return !first.Destroy && !second.Destroy && mayBeLinked(a, b) && b.hidesAlias && o.isReferenced(a) && !o.refers(a, b)
}

func (o *Order) isReferenced(obj *object) bool {
	return o.plan.Referenced[obj.Address] || o.plan.Referenced[obj.Resource()]
}

// mayBeLinked is false for two instances of one resource, or of one module.
func mayBeLinked(a, b *object) bool {
	for i := range min(len(a.calls), len(b.calls)) {
		if a.calls[i].name != b.calls[i].name {
			return true
		}
		if a.calls[i].index != b.calls[i].index {
			return false
		}
	}
	return a.block != b.block
}

// dependedOn reports whether the state has obj depend on other.
func (obj *object) dependedOn(other *object) bool {
	_, found := slices.BinarySearch(obj.DependsOn, other.block)
	return found
}

// refers reports whether the configuration has obj wait for other.
func (o *Order) refers(obj, other *object) bool {
	if o.config.reaches(obj.inputs, other.all) || o.config.reaches(obj.inputs, other.instance) {
		return true
	}
	// Planning merges the configuration's dependencies, through locals too, into the
	// state's. One on a resource that the state lacks can only have come that way.
	return !o.inState[other.block] && obj.dependedOn(other)
}
