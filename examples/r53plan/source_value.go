package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/net/publicsuffix"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// The source of add and remove is one value on the command line.

const defaultTTL int64 = 300

// A valueEdit is live.Snapshot's AddValues or RemoveValues.
type valueEdit func(*live.Snapshot, context.Context, ...live.Value) (*changeset.Plan, error)

func defineAdd(s *settings, flags *flag.FlagSet) {
	s.defineValue(flags, (*live.Snapshot).AddValues, "the set already has this value")
}

func defineRemove(s *settings, flags *flag.FlagSet) {
	s.defineValue(flags, (*live.Snapshot).RemoveValues, "the zone has no such value")
}

func (s *settings) defineValue(flags *flag.FlagSet, edit valueEdit, whyNoChange string) {
	s.defineZone(flags)
	s.defineSending(flags)
	s.options.defineForAnyChange(flags)
	flags.Func("ttl", "the TTL, in `seconds`, if the set is new (default 300)", func(value string) error {
		n, err := wholeNumber(value, 0)
		s.ttl = new(int64(n))
		return err
	})
	s.source = source{replans: true, load: func(s *settings, zone changeset.Zone, _ *console) (request, error) {
		return loadValue(s, zone, edit, whyNoChange)
	}}
}

func checkValue(s *settings) error {
	if len(s.args) != 3 {
		return fmt.Errorf("%s takes NAME TYPE VALUE; put a value of several words in quotes", s.name)
	}
	return errors.Join(s.checkLiveZone(), s.checkSending(), s.checkFileNames())
}

func loadValue(s *settings, zone changeset.Zone, edit valueEdit, whyNoChange string) (request, error) {
	name, err := fullName(s.args[0], zone.Name)
	if err != nil {
		return nil, err
	}
	key := normalize.Key{Name: name, Type: normalize.Type(types.RRType(s.args[1]))}
	value := live.Value{Name: name.String(), Type: key.Type, TTL: *cmp.Or(s.ttl, new(defaultTTL)), Data: s.args[2]}
	around := []types.ResourceRecordSet{{Name: &value.Name, Type: value.Type, ResourceRecords: []types.ResourceRecord{{Value: &value.Data}}}}

	return func(ctx context.Context, t target) (*proposal, error) {
		snapshot, err := t.live.readAround(ctx, around)
		if err != nil {
			return nil, err
		}
		plan, err := edit(snapshot, ctx, value)
		if err != nil {
			return nil, wording(onCommandLine).explain(err)
		}
		p := &proposal{plan: plan, word: onCommandLine, warnings: keptTTL(plan, s.ttl)}
		if plan.Len() == 0 {
			p.warnings = append(p.warnings, fmt.Sprintf("%s: %s", key, whyNoChange))
		}
		return p, nil
	}, nil
}

// fullName completes a relative name, unless it may as well be another zone's.
func fullName(written, zone string) (normalize.Name, error) {
	apex, err := normalize.ParseName(zone)
	if err != nil {
		return apex, err
	}
	full, err := normalize.Qualify(written, apex)
	if err != nil {
		return full, err
	}
	alone, _ := normalize.ParseName(written) // Qualify has judged it
	suffix, icann := publicsuffix.PublicSuffix(alone.Bare())
	looksFull := alone.Parent() != normalize.Name{} && (icann || strings.Contains(suffix, "."))
	if full != alone && looksFull {
		return full, fmt.Errorf("%s is outside the zone %s; if you mean %s, write that", written, apex, full.ASCII())
	}
	return full, nil
}

// keptTTL warns of a -ttl that the plan does not use.
func keptTTL(plan *changeset.Plan, asked *int64) []string {
	for _, step := range plan.Steps() {
		if asked != nil && step.After != nil && step.After.TTL != nil && *step.After.TTL != *asked {
			return []string{fmt.Sprintf("%s keeps its TTL of %d; -ttl is for a new set", step.Key, *step.After.TTL)}
		}
	}
	return nil
}

// onCommandLine words the problems of a value. One name server that was typed is no
// leftover of a migration, so its flag is named.
func onCommandLine(p *changeset.Problem) string {
	if p.Rule == rule.ApexValues {
		return recordfile.Describe(nil, nil)(p) + allowedBy(p.Allowance)
	}
	return inNoFile(p)
}
