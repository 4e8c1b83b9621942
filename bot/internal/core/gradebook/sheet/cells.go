package sheet

// Cells returns the cells of a CSV file, or of a workbook's first visible sheet that has any, whatever they hold.
func Cells(data []byte) ([][]string, error) {
	return nil, nil
}
