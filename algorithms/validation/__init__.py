"""Training, testing and applying any learner."""
