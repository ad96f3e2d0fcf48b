package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/internal/tld"
	"github.com/r53plan/r53plan/normalize"
)

const defaultTTL int64 = 300

// An Edit is the record set that add or remove changes, as it was typed.
type Edit struct{ Name, Type string }

// AddValue adds one value to a record set.
type AddValue struct {
	Edit
	Value string
	TTL   *int64 // for a new record set; nil if it was not given
}

// RemoveValue removes one value from a record set.
type RemoveValue struct {
	Edit
	Value string
}

// RemoveSet removes a whole record set.
type RemoveSet struct {
	Edit
	SetIdentifier string // empty for a simple record set
}

// Propose plans the addition from the record set as it is now.
func (s AddValue) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	return s.propose(ctx, env, "the record set already has this value", func(zone *live.Snapshot, key normalize.Key) (*changeset.Plan, error) {
		ttl := *cmp.Or(s.TTL, new(defaultTTL))
		plan, err := zone.AddValues(ctx, live.Value{Name: key.Name.String(), Type: key.Type, TTL: ttl, Data: s.Value})
		for _, step := range plan.Steps() {
			if s.TTL != nil && step.After != nil && step.After.TTL != nil && *step.After.TTL != ttl {
				env.Notef("Warning: %s keeps its TTL of %d; -ttl is for a new record set", step.Key, *step.After.TTL)
			}
		}
		return plan, err
	})
}

// Propose plans the removal from the record set as it is now.
func (s RemoveValue) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	return s.propose(ctx, env, "the zone has no such value", func(zone *live.Snapshot, key normalize.Key) (*changeset.Plan, error) {
		return zone.RemoveValues(ctx, live.Value{Name: key.Name.String(), Type: key.Type, Data: s.Value})
	})
}

// Propose plans the removal of the record set as it is now.
func (s RemoveSet) Propose(ctx context.Context, env *Env) (*Proposal, error) {
	whyNoChange := "the zone has no such record set"
	if s.SetIdentifier != "" {
		whyNoChange += " with the identifier " + text.Quote(s.SetIdentifier)
	}
	return s.propose(ctx, env, whyNoChange, func(zone *live.Snapshot, key normalize.Key) (*changeset.Plan, error) {
		if !slices.Contains(key.Type.Values(), key.Type) {
			return nil, fmt.Errorf("%s: there is no type %s", key.Name, text.Quote(s.Type))
		}
		var changes []types.Change
		var otherIDs []string
		for _, set := range zone.Sets() {
			switch id := aws.ToString(set.SetIdentifier); {
			case set.Type != key.Type:
			case id == s.SetIdentifier:
				changes = append(changes, types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: &set})
			default:
				otherIDs = append(otherIDs, text.Quote(id))
			}
		}
		if s.SetIdentifier == "" && len(otherIDs) > 0 {
			return nil, fmt.Errorf("%s has a routing policy; choose one of %s with -set-identifier", key, strings.Join(otherIDs, ", "))
		}
		return zone.Patch(ctx, changes)
	})
}

// propose reads the edit's name and calls edit. If the plan is empty, it warns of whyNoChange.
func (e Edit) propose(ctx context.Context, env *Env, whyNoChange string, edit func(*live.Snapshot, normalize.Key) (*changeset.Plan, error)) (*Proposal, error) {
	zone, details, err := env.Account.Open(ctx, env.Zone)
	if err != nil {
		return nil, err
	}
	name, err := fullName(e.Name, details.Name)
	if err != nil {
		return nil, err
	}
	snapshot, err := zone.ReadNames(ctx, name.String())
	if err != nil {
		return nil, err
	}
	key := normalize.Key{Name: name, Type: normalize.Type(types.RRType(e.Type))}
	plan, err := edit(snapshot, key)
	if err != nil {
		return nil, Wording(onCommandLine).Explain(err)
	}
	if plan.Len() == 0 {
		env.Notef("Warning: %s: %s", key, whyNoChange)
	}
	return &Proposal{Zones: []Zone{newZone(details, plan, onCommandLine)}}, nil
}

// fullName appends the zone to a relative name, unless that looks like a name in another zone.
func fullName(written, zone string) (normalize.Name, error) {
	apex, err := normalize.ParseName(zone)
	if err != nil {
		return apex, err
	}
	full, err := normalize.Qualify(written, apex)
	if err != nil {
		return full, err
	}
	alone, _ := normalize.ParseName(written) // Qualify has checked it.
	// Nobody means _acme-challenge.shop or s1._domainkey.app as a name directly under that top-level domain.
	labels := strings.Split(alone.Bare(), ".")
	if full != alone && tld.EndsIn(alone) && !strings.HasPrefix(labels[len(labels)-2], "_") {
		return full, fmt.Errorf("%s is outside the zone %s; if you mean %s, write that", written, apex, full.ASCII())
	}
	return full, nil
}
