format: 1
library_id: 60c0e327-f8b9-4556-b387-ac43be487700
