package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// savedSource is a plan that -save or -undo wrote.
var savedSource = source{
	name:  "-plan",
	given: func(s *settings) bool { return s.saved != "" },
	load:  loadSaved,
}

// checkSaved refuses the flags that a saved plan would disregard.
func checkSaved(s *settings) error {
	if s.saved == "" {
		return nil
	}
	if s.current != "" {
		return errors.New("-plan takes the place of DESIRED and -current")
	}
	for _, f := range s.options {
		if !strings.HasPrefix(f.name, "allow-") {
			return fmt.Errorf("-%s cannot change a saved plan; give it when you make the plan", f.name)
		}
	}
	return nil
}

func loadSaved(s *settings, zone changeset.Zone, c *console) (request, error) {
	plan, err := loadPlan(s.saved, zone, c.in)
	if err != nil {
		return nil, err
	}
	return func(context.Context, target) (*proposal, error) {
		return &proposal{plan: plan, word: inNoFile}, nil
	}, nil
}

// isInPlace reports whether a checked plan has nothing left to send.
func isInPlace(checked *live.Result) bool {
	return !slices.ContainsFunc(checked.Batches, func(s live.Status) bool { return s != live.Applied })
}

// standing says in a line how a saved plan that passed its check stands in the zone.
func standing(checked *live.Result) string {
	switch {
	case isInPlace(checked):
		return "The plan is already in place: there is nothing to send."
	case slices.Contains(checked.Batches, live.Applied):
		return fmt.Sprintf("The plan is partly pending. Batches left to send: %s of %d.", batchList(checked.Batches, live.NotApplied), len(checked.Batches))
	}
	return "The plan is pending: it can be applied."
}
