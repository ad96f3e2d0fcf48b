package main

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	tf "github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// oneSet is the shape of r53plan_record: one record set, changed through the coordinator.
type oneSet struct{}

type oneSetModel struct {
	ZoneID    tf.String `tfsdk:"zone_id"`
	Leftovers tf.List   `tfsdk:"leftovers"`
	record
}

func (oneSet) typeSuffix() string { return "_record" }

func (oneSet) attributes() map[string]schema.Attribute { return recordAttributes() }

func (oneSet) splitKeys(key string) []string { return []string{key} }

func (oneSet) decode(ctx context.Context, object tf.Object) (model, diag.Diagnostics) {
	var one oneSetModel
	diags := object.As(ctx, &one, unknownAsZero)
	return model{ZoneID: one.ZoneID, Records: []record{one.record}, Leftovers: one.Leftovers}, diags
}

// encode removes a resource whose record set is gone. If it has leftovers, it stays with no name.
func (oneSet) encode(ctx context.Context, state *tfsdk.State, m model) diag.Diagnostics {
	one := oneSetModel{ZoneID: m.ZoneID, Leftovers: m.Leftovers}
	if len(m.Records) > 0 {
		one.record = m.Records[0]
	} else if m.Leftovers.IsNull() {
		state.RemoveResource(ctx)
		return nil
	}
	return state.Set(ctx, one)
}

func (oneSet) drafts(planned []record, attrs map[string]attr.Value) []changeset.Draft {
	return []changeset.Draft{planned[0].draft(attrs)}
}

func (oneSet) write(ctx context.Context, c *live.Coordinator, e edit) outcome {
	before, after := slices.Clone(e.owned), setsOf(e.after...)
	if len(before) == 1 && len(after) == 1 {
		before[0] = withEquivalentTarget(before[0], after[0])
	}
	warnings, err := c.Submit(ctx, e.zoneID, before, after)

	// An edit is atomic. A record set that may have been created is kept, so that it is not orphaned.
	mayBeCreated := len(e.before) == 0 && errors.Is(err, live.ErrUncertain)
	if err == nil || mayBeCreated {
		return outcome{e.after, warnings, err}
	}
	return outcome{e.before, warnings, err}
}
