"""What a learner types on the short path, for each lesson and exercise."""

ANSWERS = {
    "01_fit_a_line": {
        "cost": "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2",
    },
    "02_the_cost_bowl": {
        "cost_surface": """def cost_surface(X, y, theta0s, theta1s):
    J = lambda a, b: np.mean((X @ [a, b] - y) ** 2) / 2
    return np.array([[J(a, b) for a in theta0s] for b in theta1s])""",
    },
    "03_gradient_descent": {
        "gradient": "def gradient(X, y, theta):\n    return X.T @ (X @ theta - y) / len(y)",
        "step": "def step(X, y, theta, alpha):\n    return theta - alpha * gradient(X, y, theta)",
        "gradient_descent": """def gradient_descent(X, y, theta, alpha, steps):
    costs = []
    for _ in range(steps):
        theta = step(X, y, theta, alpha)
        costs.append(np.mean((X @ theta - y) ** 2) / 2)
    return theta, costs""",
    },
    "04_learning_rate": {
        "best_alpha": """def best_alpha(X, y, alphas, steps):
    def last_cost(alpha):
        theta = np.zeros(X.shape[1])
        for _ in range(steps):
            theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        return np.mean((X @ theta - y) ** 2) / 2
    return alphas[np.nanargmin([last_cost(alpha) for alpha in alphas])]""",
    },
    "06_feature_scaling": {
        "standardize": """def standardize(X_train, X):
    spread = np.where(np.ptp(X_train, axis=0) == 0, 1, X_train.std(axis=0))
    return (X - X_train.mean(axis=0)) / spread""",
        "unscale": """def unscale(theta, centre, spread):
    slopes = theta[1:] / spread
    return np.append(theta[0] - slopes @ centre, slopes)""",
    },
}
TRAIN = """import numpy as np

def train(X, y):
    centre = X.mean(axis=0)
    spread = np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0))
    Z = np.column_stack([np.ones(len(X)), (X - centre) / spread])
    theta = np.zeros(Z.shape[1])
    costs = []
    for _ in range(10_000):
        theta = theta - Z.T @ (Z @ theta - y) / Z.size
        costs.append(np.mean((Z @ theta - y) ** 2) / 2)
        if len(costs) > 1 and costs[-2] - costs[-1] <= 1e-10 * costs[-1]:
            break
    slopes = theta[1:] / spread
    return np.append(theta[0] - slopes @ centre, slopes), costs"""


def with_check(name, code):
    return f'{code}\n\n\ncheck("{name}", {name})'
