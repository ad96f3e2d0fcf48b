package main

import (
	"errors"
	"flag"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/examples/r53plan/internal/source"
)

// planFlags are the flags that were given and become options of the planner, in order.
type planFlags []planFlag

type planFlag struct {
	name   string
	option changeset.Option
}

func (o planFlags) has(name string) bool {
	return slices.ContainsFunc(o, func(f planFlag) bool { return f.name == name })
}

func (o planFlags) options() []changeset.Option {
	var options []changeset.Option
	for _, f := range o {
		options = append(options, f.option)
	}
	return options
}

// defineForAnyChange defines the flags that add and remove take too.
func (o *planFlags) defineForAnyChange(flags *flag.FlagSet) {
	for _, a := range source.AllowanceFlags {
		o.toggle(flags, a.Name, a.Usage, changeset.Allow(a.Allowance))
	}
	o.toggle(flags, "upsert", "update by UPSERT, which is not conditional, where that is known to work", changeset.PreferUpsert())
	o.text(flags, "comment", "send this `text` with every batch", changeset.Comment)
}

func (o *planFlags) defineForFiles(flags *flag.FlagSet) {
	o.defineForAnyChange(flags)
	o.toggle(flags, "no-delete", "keep the record sets that DESIRED lacks; one that it has is still replaced", changeset.NoRemovals())
	o.toggle(flags, "keep-others", "keep ACM's validation records and external-dns's records, unless DESIRED names them", changeset.KeepOtherTools())
	o.toggle(flags, "skip-invalid", "plan the valid names, leave the others, and exit with status 4", changeset.SkipInvalid())
	o.text(flags, "ignore", "leave alone the record sets that match `pattern[:TYPE,...]`, such as '_*:CNAME'; repeatable", withTypes(changeset.Ignore))
	o.text(flags, "only", "change only the record sets that match `pattern[:TYPE,...]`, such as '*.dev'; repeatable", withTypes(changeset.Only))
	o.text(flags, "tie", "keep the changes at these comma-separated `names` in one batch; repeatable",
		func(list string) changeset.Option { return changeset.Tie(strings.Split(list, ",")...) })
	o.defineDefaultTTL(flags)
	o.number(flags, "max-sets", "the zone's quota is `n` record sets (default 10000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Sets: n}) })
	o.number(flags, "max-elements", "at most `n` values and aliases in a batch (default 1000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Elements: n}) })
	o.number(flags, "max-chars", "at most `n` characters of values in a batch (default 32000)", 1,
		func(n int) changeset.Option { return changeset.Limit(changeset.Limits{Chars: n}) })
}

// defineDefaultTTL defines the one flag that decides whether a file is valid.
func (o *planFlags) defineDefaultTTL(flags *flag.FlagSet) {
	o.number(flags, "default-ttl", "the TTL, in `seconds`, of record sets that have none", 0,
		func(n int) changeset.Option { return changeset.DefaultTTL(int64(n)) })
}

func (o *planFlags) toggle(flags *flag.FlagSet, name, usage string, option changeset.Option) {
	flags.BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
		*o = slices.DeleteFunc(*o, func(f planFlag) bool { return f.name == name })
		if on {
			*o = append(*o, planFlag{name, option})
		}
		return nil
	})
}

func (o *planFlags) text(flags *flag.FlagSet, name, usage string, option func(string) changeset.Option) {
	flags.Func(name, usage, func(value string) error {
		*o = append(*o, planFlag{name, option(value)})
		return nil
	})
}

func (o *planFlags) number(flags *flag.FlagSet, name, usage string, least int, option func(int) changeset.Option) {
	flags.Func(name, usage, func(value string) error {
		n, err := wholeNumber(value, least)
		*o = append(*o, planFlag{name, option(n)})
		return err
	})
}

func wholeNumber(value string, least int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < least {
		return 0, errors.New("want a whole number from " + strconv.Itoa(least))
	}
	return n, nil
}

// withTypes reads "pattern[:TYPE,...]" for an option.
func withTypes(option func(string, ...types.RRType) changeset.Option) func(string) changeset.Option {
	return func(value string) changeset.Option {
		pattern, list, typed := strings.Cut(value, ":")
		if !typed {
			return option(pattern)
		}
		var only []types.RRType
		for t := range strings.SplitSeq(list, ",") {
			only = append(only, types.RRType(t))
		}
		return option(pattern, only...)
	}
}
