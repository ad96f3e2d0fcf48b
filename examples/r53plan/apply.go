package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"time"

	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// sendFlags are the flags of the commands that change a zone.
type sendFlags struct {
	undo string
	yes  bool
	wait time.Duration
}

func (s *sendFlags) define(flags *flag.FlagSet) {
	outputFile(flags, &s.undo, "undo", "save the plan that undoes what gets applied to `file`")
	flags.BoolVar(&s.yes, "yes", false, "apply without asking")
	flags.Func("wait", "wait up to this `duration`, such as 5m, for INSYNC", func(value string) (err error) {
		s.wait, err = time.ParseDuration(value)
		if err != nil || s.wait < 0 {
			return errors.New("want a duration such as 90s or 5m")
		}
		return nil
	})
}

type applyOptions struct {
	sourceFlags
	send sendFlags
}

func (o *applyOptions) define(flags *flag.FlagSet) {
	o.sourceFlags.define(flags)
	o.send.define(flags)
}

func (o *applyOptions) validate(args []string) error {
	if err := o.sourceFlags.validate(args); err != nil {
		return err
	}
	return errors.Join(o.validateLive("apply"), validateInputs(o.inputs()))
}

func (o *applyOptions) run(ctx context.Context, c *console) (status, error) {
	a := applier{
		flags: o.send, source: o.source(), env: o.env(c), console: c,
		files:      files{inputs: o.inputs(), save: o.save, undo: o.send.undo, stateScript: o.stateScript},
		resumeFrom: cmp.Or(o.save, o.saved),
	}
	return a.run(ctx)
}

// editFlags are the flags that add and remove share.
type editFlags struct {
	zone     zoneFlags
	planning planFlags
	send     sendFlags
}

func (e *editFlags) define(flags *flag.FlagSet) {
	e.zone.define(flags)
	e.planning.defineForAnyChange(flags)
	e.send.define(flags)
}

func (e *editFlags) apply(ctx context.Context, edit source.Source, c *console) (status, error) {
	a := applier{
		flags: e.send, source: edit, env: e.zone.env(c, e.planning), console: c,
		files: files{undo: e.send.undo}, replans: true,
	}
	return a.run(ctx)
}

type addOptions struct {
	editFlags
	value source.AddValue
}

func (o *addOptions) define(flags *flag.FlagSet) {
	o.editFlags.define(flags)
	flags.Func("ttl", "the TTL, in `seconds`, if the record set is new (default 300)", func(value string) error {
		n, err := wholeNumber(value, 0)
		o.value.TTL = new(int64(n))
		return err
	})
}

func (o *addOptions) validate(args []string) error {
	if len(args) != 3 {
		return errors.New("add takes NAME TYPE VALUE; put a value of several words in quotes")
	}
	o.value.Name, o.value.Type, o.value.Value = args[0], args[1], args[2]
	return o.zone.validateLive("add")
}

func (o *addOptions) run(ctx context.Context, c *console) (status, error) {
	return o.apply(ctx, o.value, c)
}

type removeOptions struct {
	editFlags
	setIdentifier string
	removal       source.Source
}

func (o *removeOptions) define(flags *flag.FlagSet) {
	o.editFlags.define(flags)
	nonEmpty(flags, &o.setIdentifier, "set-identifier", "with no VALUE: remove the record set that has this `identifier`")
}

func (o *removeOptions) validate(args []string) error {
	switch {
	case len(args) == 2:
		o.removal = source.RemoveSet{Edit: source.Edit{Name: args[0], Type: args[1]}, SetIdentifier: o.setIdentifier}
	case len(args) != 3:
		return errors.New("remove takes NAME TYPE, or NAME TYPE VALUE; put a value of several words in quotes")
	case o.setIdentifier != "":
		return errors.New("-set-identifier removes a whole record set, so leave out the VALUE")
	default:
		o.removal = source.RemoveValue{Edit: source.Edit{Name: args[0], Type: args[1]}, Value: args[2]}
	}
	return o.zone.validateLive("remove")
}

func (o *removeOptions) run(ctx context.Context, c *console) (status, error) {
	return o.apply(ctx, o.removal, c)
}
