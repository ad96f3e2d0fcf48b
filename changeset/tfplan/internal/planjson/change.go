package planjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
)

// RecordType is the one type of resource whose values are read.
const RecordType = "aws_route53_record"

// An Action is what Terraform does to the real object.
type Action uint8

// The actions. The zero Action is one that this package does not know.
const (
	Keep Action = iota + 1
	Forget
	Create
	Update
	Delete
	DeleteThenCreate
	CreateThenDelete
)

var actions = map[string]Action{
	"no-op": Keep, "forget": Forget, "create": Create, "update": Update, "delete": Delete,
	"delete create": DeleteThenCreate, "create delete": CreateThenDelete,
	"forget create": Create, "create forget": Create,
}

// Writes reports whether the action creates or updates an object.
func (a Action) Writes() bool { return a == Create || a == Update || a.Replaces() }

// Destroys reports whether the action deletes an object.
func (a Action) Destroys() bool { return a == Delete || a.Replaces() }

// Replaces reports whether the action deletes one object and creates another.
func (a Action) Replaces() bool { return a == DeleteThenCreate || a == CreateThenDelete }

// A Change is the plan for one object of a managed resource.
type Change struct {
	Address string
	// MovedFrom is the address that the state has, if that is another.
	MovedFrom string
	// Module is the module instance, or "" for the root.
	Module, Type, Name string
	// Deposed marks an old object that a failed replacement has left beside the current one.
	Deposed bool
	// InState is false for an object that is new, or that this plan imports.
	InState bool
	// Triggered marks a replacement by replace_triggered_by.
	Triggered bool
	Action    Action
	// DependsOn is what the state says that the object depends on, without indexes. It is sorted.
	DependsOn []string
	// Before and After are nil for a side with no object, and for all but records.
	Before, After *Attributes
}

// Resource returns the address without the instance's own index.
func (c *Change) Resource() string {
	if c.Module == "" {
		return c.Type + "." + c.Name
	}
	return c.Module + "." + c.Type + "." + c.Name
}

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	ModuleAddress   string `json:"module_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Name            string `json:"name"`
	Deposed         string `json:"deposed"`
	ActionReason    string `json:"action_reason"`
	Change          struct {
		Actions         []string        `json:"actions"`
		Importing       *struct{}       `json:"importing"`
		Before          json.RawMessage `json:"before"`
		After           json.RawMessage `json:"after"`
		AfterUnknown    json.RawMessage `json:"after_unknown"`
		BeforeSensitive json.RawMessage `json:"before_sensitive"`
		AfterSensitive  json.RawMessage `json:"after_sensitive"`
	} `json:"change"`
}

func (r *resourceChange) decode() (*Change, error) {
	if r.Address == "" || r.Type == "" {
		return nil, errors.New("a resource change has no address or no type; " + howToExport)
	}
	c := &Change{
		Address: r.Address, Module: r.ModuleAddress, Type: r.Type, Name: r.Name, Deposed: r.Deposed != "",
		Triggered: r.ActionReason == "replace_by_triggers", Action: actions[strings.Join(r.Change.Actions, " ")],
	}
	c.InState = r.Change.Importing == nil && !slices.Equal(r.Change.Actions, []string{"create"})
	if r.PreviousAddress != r.Address {
		c.MovedFrom = r.PreviousAddress
	}
	if r.Type != RecordType {
		return c, nil
	}
	err := r.addValues(c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Short(r.Address), err)
	}
	return c, nil
}

func (r *resourceChange) addValues(c *Change) error {
	if c.Action == 0 {
		return errors.New("its action is not one that this version knows")
	}
	var errBefore, errAfter error
	if c.Action != Create {
		c.Before, errBefore = decodeAttributes(r.Change.Before, nil, r.Change.BeforeSensitive)
	}
	if c.Action != Delete && c.Action != Forget {
		c.After, errAfter = decodeAttributes(r.Change.After, r.Change.AfterUnknown, r.Change.AfterSensitive)
	}
	if errBefore != nil {
		return fmt.Errorf("in its values before, %w", errBefore)
	}
	if errAfter != nil {
		return fmt.Errorf("in its values after, %w", errAfter)
	}
	return nil
}

// An object is a current or deposed object in the state.
type object struct{ address, deposed string }

type stateModule struct {
	Resources []struct {
		Address    string   `json:"address"`
		DeposedKey string   `json:"deposed_key"`
		DependsOn  []string `json:"depends_on"`
	} `json:"resources"`
	ChildModules []stateModule `json:"child_modules"`
}

func (m *stateModule) addDependencies(to map[object][]string) {
	for _, r := range m.Resources {
		if len(r.DependsOn) > 0 {
			slices.Sort(r.DependsOn)
			to[object{r.Address, r.DeposedKey}] = r.DependsOn
		}
	}
	for i := range m.ChildModules {
		m.ChildModules[i].addDependencies(to)
	}
}
