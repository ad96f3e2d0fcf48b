package source

import (
	"fmt"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/text"
)

// Label names the zone for people.
func (z Zone) Label() string {
	if z.Redacted != "" {
		return "a zone with sensitive values"
	}
	return label(z.Details)
}

func label(zone changeset.Zone) string {
	if zone.Private {
		return fmt.Sprintf("%s (%s, private)", zone.Name, zone.ID)
	}
	return fmt.Sprintf("%s (%s)", zone.Name, zone.ID)
}

// summarize counts the zones, and their record sets that change.
func summarize(zones []Zone, format changeset.Format) string {
	var changing, created, updated, deleted int
	for _, zone := range zones {
		changing += min(zone.Plan.Len(), 1)
		for _, step := range zone.Plan.Steps() {
			switch {
			case step.Before == nil:
				created++
			case step.After == nil:
				deleted++
			default:
				updated++
			}
		}
	}
	all := text.Count(len(zones), "zone", "zones")
	summary := fmt.Sprintf("Changes in %d of %s: %d to create, %d to update, %d to delete.", changing, all, created, updated, deleted)
	if changing == 0 {
		summary = fmt.Sprintf("No changes in %s.", all)
	}
	if format == changeset.Markdown {
		summary = "**" + summary + "**"
	}
	return summary + "\n"
}
