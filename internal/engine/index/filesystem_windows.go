package index

// keepsStamps is false: Windows gives a change time only for an open file, and opening is what an index is to save.
func keepsStamps(string) bool { return false }
