package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// sourceFlags are the flags that plan and apply share: what should change, and how to show it.
type sourceFlags struct {
	zone     zoneFlags
	planning planFlags
	undotted recordfile.Reading

	// One of these is the source.
	desired                        []string
	dir, changes, saved, terraform string

	save, stateScript string
	markdown          bool
}

func (s *sourceFlags) define(flags *flag.FlagSet) {
	s.zone.define(flags)
	s.planning.defineForFiles(flags)
	defineUndotted(flags, &s.undotted)
	nonEmpty(flags, &s.dir, "dir", "plan every zone that has a file in `folder`, in place of ZONE and DESIRED")
	nonEmpty(flags, &s.changes, "changes", "make the changes of the change batch in `file`, in place of DESIRED")
	nonEmpty(flags, &s.saved, "plan", "use the plan saved in `file`, in place of DESIRED")
	nonEmpty(flags, &s.terraform, "terraform", "use the Terraform plan in `file`, from 'terraform show -json', in place of DESIRED")
	outputFile(flags, &s.stateScript, "state-script", "with -terraform: write the script that updates Terraform's state to `file`")
	outputFile(flags, &s.save, "save", "save the plan to `file`")
	flags.BoolVar(&s.markdown, "markdown", false, "print the plan as Markdown, for a pull request")
}

// validate checks that there is one source, and no flag that it would disregard.
func (s *sourceFlags) validate(desired []string) error {
	s.desired = desired
	// With -plan, -dir stands for the plan's zones, as -zone does for one zone.
	isGiven := map[string]bool{
		"DESIRED": len(desired) > 0, "-changes": s.changes != "", "-plan": s.saved != "", "-terraform": s.terraform != "", "-dir": s.dir != "" && s.saved == "",
	}
	maps.DeleteFunc(isGiven, func(_ string, given bool) bool { return !given })
	given := slices.Sorted(maps.Keys(isGiven))
	switch {
	case len(given) == 0:
		return errors.New("give the DESIRED file, or one of -dir, -changes, -plan and -terraform")
	case len(given) > 1:
		return fmt.Errorf("%s takes the place of %s", given[0], given[1])
	case s.dir != "" && s.planning.has("tie"):
		return errors.New("-tie names record sets of one zone, and cannot go with -dir")
	case s.terraform != "":
		return s.validateTerraform()
	case s.stateScript != "":
		return errors.New("-state-script needs -terraform")
	}
	for _, f := range s.planning {
		if s.saved != "" && !strings.HasPrefix(f.name, "allow-") {
			return fmt.Errorf("-%s cannot change a saved plan; give it when you make the plan", f.name)
		}
	}
	return s.zone.validateOneID()
}

func (s *sourceFlags) validateTerraform() error {
	for _, f := range s.planning {
		shapesBatches := strings.HasPrefix(f.name, "max-") || f.name == "comment" || f.name == "upsert"
		if !shapesBatches && !strings.HasPrefix(f.name, "allow-") {
			return fmt.Errorf("-%s cannot go with -terraform, whose plan says what changes", f.name)
		}
	}
	switch {
	case s.save != "":
		return errors.New("-save cannot go with -terraform")
	case len(s.zone.ids) > 1 && (s.zone.name != "" || s.zone.private):
		return errors.New("-zone and -private cannot go with more than one -zone-id")
	}
	return nil
}

// validateLive checks the zone's flags for a run that reads the account. A saved plan and a
// Terraform plan name their own zones.
func (s *sourceFlags) validateLive(command string) error {
	namesItsZones := s.saved != "" || s.terraform != ""
	switch {
	case s.dir != "":
		return s.zone.validateNone("-dir")
	case namesItsZones && !s.zone.given(), len(s.zone.ids) > 1:
		return nil
	}
	return s.zone.validateLive(command)
}

func (s *sourceFlags) inputs() []string {
	return append([]string{s.changes, s.saved, s.terraform}, s.desired...)
}

func (s *sourceFlags) env(c *console) *source.Env {
	env := s.zone.env(c, s.planning)
	env.Undotted, env.NoDelete = s.undotted, s.planning.has("no-delete")
	env.AllowPartial = env.NoDelete || s.planning.has("only")
	if s.markdown {
		env.Format = changeset.Markdown
	}
	return env
}

// source returns the one source that is given, as apply uses it.
func (s *sourceFlags) source() source.Source {
	switch {
	case s.terraform != "":
		return source.Terraform{Path: s.terraform, ZoneIDs: s.zone.ids, StateScript: s.stateScript}
	case s.saved != "":
		return source.Saved{Path: s.saved}
	case s.dir != "":
		return source.Folder{Path: s.dir, SkipInvalid: s.planning.has("skip-invalid")}
	case s.changes != "":
		return source.Changes{Path: s.changes, HasComment: s.planning.has("comment")}
	}
	return source.Desired{Paths: s.desired}
}
