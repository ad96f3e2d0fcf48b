package planjson

import (
	"encoding/json"
	"regexp"
	"slices"
)

// An objectID names a current or deposed object.
type objectID struct{ address, deposed string }

// A stateObject is an object in the state that the plan started from.
type stateObject struct {
	Address    string          `json:"address"`
	Mode       string          `json:"mode"`
	Type       string          `json:"type"`
	Name       string          `json:"name"`
	DeposedKey string          `json:"deposed_key"`
	DependsOn  []string        `json:"depends_on"`
	Values     json.RawMessage `json:"values"`
	Sensitive  json.RawMessage `json:"sensitive_values"`

	module string
}

func (o *stateObject) id() objectID { return objectID{o.Address, o.DeposedKey} }

// zone returns nil for an object that is no hosted zone.
func (o *stateObject) zone() *HostedZone {
	if o.Type != ZoneType {
		return nil
	}
	z, _ := decodeZone(o.Address, o.Values, o.Sensitive) // without it, the zone's name is worked out from its records
	return z
}

type stateModule struct {
	Address      string        `json:"address"`
	Resources    []stateObject `json:"resources"`
	ChildModules []stateModule `json:"child_modules"`
}

// objects returns those of the module and of its descendants.
func (m *stateModule) objects() []*stateObject {
	var all []*stateObject
	for i := range m.Resources {
		m.Resources[i].module = m.Address
		all = append(all, &m.Resources[i])
	}
	for i := range m.ChildModules {
		all = append(all, m.ChildModules[i].objects()...)
	}
	return all
}

// unplanned returns a change that does nothing for each managed object that the plan leaves out.
func unplanned(state []*stateObject, changes []resourceChange) []resourceChange {
	planned := make(map[string]bool, len(changes))
	for i := range changes {
		planned[changes[i].Address] = true
	}
	var kept []resourceChange
	for _, o := range state {
		if o.Mode != "managed" || planned[o.Address] {
			continue
		}
		r := resourceChange{Address: o.Address, ModuleAddress: o.module, Type: o.Type, Name: o.Name, Deposed: o.DeposedKey}
		r.Change.Actions = []string{"no-op"}
		r.Change.Before, r.Change.BeforeSensitive = o.Values, o.Sensitive
		r.Change.After, r.Change.AfterSensitive = o.Values, o.Sensitive
		kept = append(kept, r)
	}
	return kept
}

// IndexPattern matches the index of an instance in an address.
const IndexPattern = `\[(?:\d+|"(?:\\.|[^"\\])*")\]`

var indexPattern = regexp.MustCompile(IndexPattern)

// omitsNewResource reports whether the configuration has a resource that must have an
// instance, and the plan has none. A plan that only destroys is expected to omit them.
func omitsNewResource(p *Plan) bool {
	planned := make(map[string]bool, len(p.Changes))
	onlyDestroys := true
	for _, c := range p.Changes {
		planned[indexPattern.ReplaceAllString(c.Address, "")] = true
		onlyDestroys = onlyDestroys && c.Action == Delete
	}
	return !onlyDestroys && p.Config.hasUnplanned("", planned)
}

func (m *Module) hasUnplanned(path string, planned map[string]bool) bool {
	for name, call := range m.Calls {
		if call.hasOneInstance() && call.Module.hasUnplanned(path+"module."+name+".", planned) {
			return true
		}
	}
	return slices.ContainsFunc(m.Resources, func(r Resource) bool {
		return r.Mode == "managed" && r.hasOneInstance() && !planned[path+r.Address]
	})
}
