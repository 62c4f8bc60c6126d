"""The review of a results file.

A `ResultStore` holds the results, and `Queues` put their spans in order. What the user decides about one text is an
`Annotation`. Each `Step` changes one annotation, and the `Journal` appends it to the labels file. `Review` joins these
parts for the page.
"""
