name: Submit results
description: Put a model on the board. A pull request made with `floorboard record` is quicker still.
title: "Submission: "
body:
  - type: input
    id: model
    attributes:
      label: Model
      description: Its name on the board, such as its Hugging Face id.
    validations:
      required: true
  - type: dropdown
    id: architecture
    attributes:
      label: Architecture
      options: [hybrid, rnn, ssm, transformer]
    validations:
      required: true
  - type: input
    id: params
    attributes:
      label: Parameters
      placeholder: 370M
  - type: input
    id: checkpoint
    attributes:
      label: Checkpoint
      placeholder: step22000
  - type: textarea
    id: command
    attributes:
      label: The exact command
      description: As it was run, with any token or key removed.
      render: shell
    validations:
      required: true
  - type: input
    id: harness_commit
    attributes:
      label: Harness commit or version
      description: Add the repository's address if the commit is in a fork.
      placeholder: 0.4.13
    validations:
      required: true
  - type: textarea
    id: results
    attributes:
      label: Results
      description: Attach the results file, or paste the printed table with the line above it. The harness copies tokens into both, so remove them first.
    validations:
      required: true
