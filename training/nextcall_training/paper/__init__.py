"""The system of T. Yamamoto, "An API Suggestion Using Recurrent Neural Networks" (2017), and its experiments."""
