package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

type planOptions struct {
	sourceFlags
	current              string
	json, drift, offline bool
}

func (o *planOptions) define(flags *flag.FlagSet) {
	o.sourceFlags.define(flags)
	nonEmpty(flags, &o.current, "current", "plan offline, from the zone's current record sets in `file`")
	flags.BoolVar(&o.json, "json", false, "print the batches as a JSON array, for the AWS CLI; with -dir, by zone and stage; with -terraform, print the report as JSON")
	flags.BoolVar(&o.drift, "drift", false, "exit with status 3 if there are changes, or the apex NS differs")
	flags.BoolVar(&o.offline, "offline", false, "with -terraform: judge from the plan's own state, with no credentials")
}

func (o *planOptions) validate(args []string) error {
	if err := o.sourceFlags.validate(args); err != nil {
		return err
	}
	switch {
	case o.json && o.markdown:
		return errors.New("choose one of -json and -markdown")
	case o.dir != "" && o.current != "":
		return errors.New("-current is for one zone, and cannot go with -dir")
	case o.drift && o.terraform != "":
		return errors.New("-drift cannot go with -terraform")
	case o.offline && o.terraform == "":
		return errors.New("-offline needs -terraform; to plan other files offline, give -zone and -current")
	case o.offline && (o.current != "" || o.zone.name != ""):
		return errors.New("-offline cannot go with -current or -zone; choose zones with -zone-id")
	case o.zone.private && o.zone.name == "":
		return errors.New("-private needs -zone")
	case o.current != "" && o.zone.name == "":
		return errors.New("-current needs -zone")
	case o.current != "" && o.saved != "":
		return errors.New("-plan takes the place of DESIRED and -current")
	case o.current != "":
		return validateInputs(o.inputs())
	case !o.zone.given() && (len(args) > 0 || o.changes != ""):
		return errors.New("give -zone-id or -zone to read the live zone, or -zone and -current to plan offline")
	}
	return errors.Join(o.validateLive("plan"), validateInputs(o.inputs()))
}

func (o *planOptions) inputs() []string { return append(o.sourceFlags.inputs(), o.current) }

func (o *planOptions) source() source.Source {
	switch s := o.sourceFlags.source().(type) {
	case source.Terraform:
		s.ReportOnly, s.Offline, s.JSON = true, o.offline, o.json
		return s
	case source.Saved:
		s.Several = o.dir != ""
		s.Offline = !o.zone.given() && o.dir == ""
		return s
	default:
		return s
	}
}

func (o *planOptions) run(ctx context.Context, c *console) (status, error) {
	if err := (files{inputs: o.inputs(), save: o.save}).check(); err != nil {
		return statusFailed, err
	}
	env := o.env(c)
	env.Current = o.current
	p, err := o.source().Propose(ctx, env)
	if err != nil {
		return statusFailed, err
	}
	if err := (view{env.Format, o.json, o.save}).present(p, c); err != nil {
		return statusFailed, err
	}

	drifted := slices.ContainsFunc(p.Zones, func(zone source.Zone) bool { return zone.Plan.Len() > 0 || zone.ApexDiffers })
	if p.NeedsCheck {
		drifted, err = o.showState(ctx, p, env, c)
	}
	if o.drift && drifted && statusOf(p) == statusDone {
		return statusFound, err
	}
	return statusOf(p), err
}

// showState says whether saved plans are pending or already applied. A stale one is an error.
func (o *planOptions) showState(ctx context.Context, p *source.Proposal, env *source.Env, c *console) (pending bool, err error) {
	checked := stateOf(ctx, p, env)
	if err := explain(p, checked); err != nil {
		return false, err
	}
	out := c.out
	if o.json {
		out = c.err
	}
	_, err = fmt.Fprintln(out, describeState(checked))
	return !allApplied(checked), err
}
