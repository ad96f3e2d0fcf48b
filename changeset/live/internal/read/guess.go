package read

import "github.com/r53plan/r53plan/changeset/live/internal/service"

func (l *lister) guesses(apex sortedName, size int) []service.Position { return nil }
